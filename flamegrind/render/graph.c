#include "render/graph.h"

#include "query/category.h"

// By function: the one that stands for it. Of several alike that is the first, which in a diff is
// AFTER's. Inlined names have no scope, so the user's are kept apart from a library's.
static fg_function_id *stand_ins(const fg_symbols *symbols, bool matches_by_name)
{
    size_t count = symbols->functions.count;
    fg_function_id *chosen = fg_host_allocate(count * sizeof *chosen);
    fg_map by_name = {0};
    for (fg_function_id id = 1; id < count; id++) {
        chosen[id] = id;
        if (!matches_by_name)
            continue;
        const fg_function *function = &symbols->functions.items[id];
        bool is_inlined = function->kind == FG_KIND_INLINED;
        uint64_t key =
            fg_map_pair(function->name, is_inlined ? 1 + fg_category_of(symbols, id) : 0);
        if (!fg_map_get(&by_name, key))
            fg_map_set(&by_name, key, id);
        chosen[id] = fg_map_get(&by_name, key);
    }
    fg_map_release(&by_name);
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

fg_graph fg_graph_merge(const fg_profile *profile, fg_graph_options options)
{
    fg_graph graph = {.context_count = profile->tree.contexts.count};
    fg_function_id *chosen = stand_ins(profile->symbols, options.matches_by_name);
    fg_tree_init(&graph.tree);
    graph.node_of = fg_host_allocate(graph.context_count * sizeof *graph.node_of);
    for (size_t id = 1; id < graph.context_count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        fg_context node = {graph.node_of[context.parent], chosen[context.function],
                           options.keeps_call_sites ? context.call_site : 0};
        graph.node_of[id] = fg_tree_intern(&graph.tree, node);
    }
    FG_RELEASE(&graph.tree.links);
    if (!options.keeps_call_sites)
        find_shared_call_sites(&graph, &profile->tree);
    fg_host_release(chosen);
    return graph;
}

void fg_graph_release(fg_graph *graph)
{
    fg_tree_release(&graph->tree);
    fg_host_release(graph->node_of);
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
