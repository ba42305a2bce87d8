// Cuts a graph down to the stacks that are widest in any metric. The rest merge into a [narrow]
// leaf of their parent, so every total that remains is exact.
#ifndef FG_RENDER_PRUNE_H
#define FG_RENDER_PRUNE_H

#include "render/drawing.h"
#include "render/graph.h"

// A new array, by node: its greatest share of any column, with the metric shown first counting
// for more. No node outranks its parent.
float *fg_prune_rank(const fg_drawing *drawing, const fg_graph *graph);

// A new array that marks the `budget` highest ranks above zero, earlier rows first among equals.
bool *fg_prune_select(const float *ranks, size_t count, size_t budget);

typedef struct {
    fg_graph graph;       // without the nodes that have no cost at all
    size_t merged_stacks; // how many went into [narrow]
} fg_pruned;

fg_pruned fg_prune(const fg_graph *graph, const float *ranks, size_t budget, fg_function_id narrow);

#endif
