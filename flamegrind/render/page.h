// Assembles the HTML page from the viewer's files and the profile's data.
#ifndef FG_RENDER_PAGE_H
#define FG_RENDER_PAGE_H

#include "render/drawing.h"

// Returns how many source files the page holds.
size_t fg_page_write(const fg_drawing *drawing, fg_output *output);

#endif
