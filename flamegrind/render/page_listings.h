// The part of a page's data that has the instructions of the hottest functions.
#ifndef FG_RENDER_PAGE_LISTINGS_H
#define FG_RENDER_PAGE_LISTINGS_H

#include "render/drawing.h"

void fg_page_listings_write(const fg_drawing *drawing, fg_output *output);

#endif
