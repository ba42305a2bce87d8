// The part of a page's data that holds its stacks, their values and the heap's timeline.
#ifndef FG_RENDER_PAGE_STACKS_H
#define FG_RENDER_PAGE_STACKS_H

#include "render/page_spots.h"
#include "render/prune.h"

typedef struct {
    const fg_graph *graph;
    bool has_call_sites; // the graph keeps them
    const float *ranks;  // from fg_prune_rank
    const fg_page_spots *spots;
} fg_page_content;

// Writes JSON, as viewer/data.js describes it, with at most `budget` of the graph's stacks.
void fg_page_stacks_write(const fg_drawing *drawing, const fg_page_content *content, size_t budget,
                          fg_output *output);

#endif
