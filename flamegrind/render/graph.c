#include "render/graph.h"

#include "base/text.h"
#include "profile/sameness.h"

// By row: the one that is drawn for it. That is the row that stands for its function, unless folded
// text would tell the two apart, as it does an inlined frame from a called one.
static fg_function_id *stand_ins(const fg_symbols *symbols)
{
    const fg_function *functions = symbols->functions.items;
    fg_function_id *chosen = fg_sameness_find(symbols);
    fg_map firsts = {0};
    for (fg_function_id id = 1; id < symbols->functions.count; id++) {
        if (fg_text_equal(fg_kind_spellings[functions[id].kind].folded_suffix,
                          fg_kind_spellings[functions[chosen[id]].kind].folded_suffix))
            continue;
        uint64_t key = fg_map_pair(chosen[id], functions[id].kind);
        if (!fg_map_get(&firsts, key))
            fg_map_set(&firsts, key, id);
        chosen[id] = fg_map_get(&firsts, key);
    }
    fg_map_release(&firsts);
    return chosen;
}

static void find_shared_call_sites(fg_graph *graph, const fg_tree *tree)
{
    fg_context_id newest = 0;
    for (size_t id = 1; id < graph->context_count; id++) {
        fg_location_id site = tree->contexts.items[id].call_site;
        fg_context *node = &graph->tree.contexts.items[graph->node_of[id]];
        bool is_first = graph->node_of[id] > newest;
        node->call_site = is_first || node->call_site == site ? site : 0;
        newest += is_first;
    }
}

fg_graph fg_graph_merge(const fg_profile *profile, bool keeps_call_sites)
{
    fg_graph graph = {.context_count = profile->tree.contexts.count};
    graph.drawn_as = stand_ins(profile->symbols);
    fg_tree_init(&graph.tree);
    graph.node_of = fg_host_allocate(graph.context_count * sizeof *graph.node_of);
    for (size_t id = 1; id < graph.context_count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        fg_context node = {graph.node_of[context.parent], graph.drawn_as[context.function],
                           keeps_call_sites ? context.call_site : 0};
        graph.node_of[id] = fg_tree_intern(&graph.tree, node);
    }
    FG_RELEASE(&graph.tree.links);
    if (!keeps_call_sites)
        find_shared_call_sites(&graph, &profile->tree);
    return graph;
}

void fg_graph_release(fg_graph *graph)
{
    fg_tree_release(&graph->tree);
    fg_host_release(graph->node_of);
    fg_host_release(graph->drawn_as);
    *graph = (fg_graph){0};
}

uint64_t *fg_graph_self(const fg_graph *graph, const fg_column *column)
{
    uint64_t *values = fg_host_allocate(fg_graph_size(graph) * sizeof *values);
    for (size_t id = 0; id < column->count; id++)
        if (column->items[id])
            values[graph->node_of[id]] += column->items[id];
    return values;
}

void fg_graph_accumulate(const fg_graph *graph, uint64_t *values)
{
    for (size_t node = fg_graph_size(graph); node-- > 1;)
        if (values[node])
            values[graph->tree.contexts.items[node].parent] += values[node];
}
