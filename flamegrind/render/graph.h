// A profile's distinct stacks as a tree to draw, and the way from its contexts to that tree.
#ifndef FG_RENDER_GRAPH_H
#define FG_RENDER_GRAPH_H

#include "profile/profile.h"

typedef struct {
    fg_tree tree;           // its rows are called nodes
    fg_context_id *node_of; // by context of the profile
    size_t context_count;
    fg_function_id *drawn_as; // by function: its row in `tree`. NULL in a pruned graph
} fg_graph;

// Unless it `keeps_call_sites`, a node has one only if all its contexts have the same.
fg_graph fg_graph_merge(const fg_profile *profile, bool keeps_call_sites);
void fg_graph_release(fg_graph *graph);

static inline size_t fg_graph_size(const fg_graph *graph)
{
    return graph->tree.contexts.count;
}

// A new array of a column's values, by node.
uint64_t *fg_graph_self(const fg_graph *graph, const fg_column *column);

// Turns self values into totals.
void fg_graph_accumulate(const fg_graph *graph, uint64_t *values);

#endif
