// The part of a page's data that is the flame chart. It needs none of the other parts, since those
// may have merged narrow stacks.
#ifndef FG_RENDER_PAGE_CHART_H
#define FG_RENDER_PAGE_CHART_H

#include "render/drawing.h"

void fg_page_chart_write(const fg_drawing *drawing, fg_output *output);

#endif
