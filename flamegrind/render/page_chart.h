// The part of a page's stacks that is the flame chart.
#ifndef FG_RENDER_PAGE_CHART_H
#define FG_RENDER_PAGE_CHART_H

#include "render/drawing.h"
#include "render/graph.h"
#include "render/script_data.h"

// Adds the member "chart", in terms of the graph's nodes, if there is a chart.
void fg_page_chart_write(const fg_drawing *drawing, const fg_graph *graph, fg_script_data *data);

#endif
