// The small part of a page's data: titles, facts, warnings and colours. viewer/data.js has the
// shape of all the data.
#ifndef FG_RENDER_PAGE_ABOUT_H
#define FG_RENDER_PAGE_ABOUT_H

#include "render/drawing.h"

void fg_page_about_write(const fg_drawing *drawing, fg_output *output);

#endif
