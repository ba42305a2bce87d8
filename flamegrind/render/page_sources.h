// The part of a page's data for its source view: the lines around every line that has a cost.
#ifndef FG_RENDER_PAGE_SOURCES_H
#define FG_RENDER_PAGE_SOURCES_H

#include "render/drawing.h"

// Returns how many files' text it wrote.
size_t fg_page_sources_write(const fg_drawing *drawing, fg_output *output);

#endif
