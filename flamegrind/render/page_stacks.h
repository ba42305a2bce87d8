// The bulk of a page's data: functions, stacks, their values and the heap's timeline.
#ifndef FG_RENDER_PAGE_STACKS_H
#define FG_RENDER_PAGE_STACKS_H

#include "render/prune.h"

// Keeps at most `budget` stacks of the graph, by their ranks, and says how many it merged.
void fg_page_stacks_write(const fg_drawing *drawing, const fg_graph *graph, const float *ranks,
                          size_t budget, fg_output *output);

#endif
