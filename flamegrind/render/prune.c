#include "render/prune.h"

#include <float.h>
#include <string.h>

enum { FIRST_METRIC_WEIGHT = 4 };

static void rank_by(const fg_graph *graph, const fg_column *column, double weight, float *ranks)
{
    uint64_t *totals = fg_graph_self(graph, column);
    fg_graph_accumulate(graph, totals);
    for (size_t node = 0; totals[0] && node < fg_graph_size(graph); node++) {
        if (!totals[node])
            continue;
        float share = FG_MAX(FLT_MIN, (float)(weight * (double)totals[node] / (double)totals[0]));
        ranks[node] = FG_MAX(ranks[node], share);
    }
    fg_host_release(totals);
}

// The most that each context holds at any point of the timeline.
static fg_column largest_holdings(const fg_profile *profile)
{
    fg_column largest = {0};
    for (size_t i = 0; i < profile->holdings.count; i++) {
        fg_holding holding = profile->holdings.items[i];
        uint64_t known = fg_column_get(&largest, holding.context);
        if (holding.bytes > known)
            fg_column_add(&largest, holding.context, holding.bytes - known);
    }
    return largest;
}

float *fg_prune_rank(const fg_drawing *drawing, const fg_graph *graph)
{
    const fg_profile *profile = drawing->profile;
    float *ranks = fg_host_allocate(fg_graph_size(graph) * sizeof *ranks);
    for (size_t i = 0; i < fg_drawing_column_count(drawing); i++) {
        const fg_metric *metric = &profile->metrics.items[i % profile->metrics.count];
        double weight = metric->flags & FG_METRIC_DETAIL ? 0 : 1;
        rank_by(graph, fg_drawing_column(drawing, i),
                metric == drawing->metric ? FIRST_METRIC_WEIGHT : weight, ranks);
    }
    fg_column holdings = largest_holdings(profile);
    rank_by(graph, &holdings, 1, ranks);
    FG_RELEASE(&holdings);
    return ranks;
}

enum { BUCKETS = 1 << 16 };

// Positive floats sort as their bits do.
static uint32_t bucket_of(float rank)
{
    uint32_t bits = 0;
    memcpy(&bits, &rank, sizeof bits);
    return bits >> 15;
}

bool *fg_prune_select(const float *ranks, size_t count, size_t budget)
{
    uint32_t *sizes = fg_host_allocate(BUCKETS * sizeof *sizes), last = BUCKETS - 1;
    for (size_t i = 0; i < count; i++)
        sizes[bucket_of(ranks[i])]++;
    for (; last > 1 && sizes[last] <= budget; last--)
        budget -= sizes[last];
    bool *selected = fg_host_allocate(count * sizeof *selected);
    for (size_t i = 0; i < count; i++) {
        uint32_t bucket = bucket_of(ranks[i]);
        selected[i] = bucket > last || (bucket == last && budget);
        budget -= selected[i] && bucket == last;
    }
    fg_host_release(sizes);
    return selected;
}

fg_pruned fg_prune(const fg_graph *graph, const float *ranks, size_t budget, fg_function_id narrow)
{
    size_t size = fg_graph_size(graph);
    bool *kept = fg_prune_select(ranks, size, budget);
    fg_context_id *moved = fg_host_allocate(size * sizeof *moved);
    fg_ids narrow_child = {0}; // by new node
    fg_pruned pruned = {.graph.context_count = graph->context_count};
    fg_tree *tree = &pruned.graph.tree;
    fg_tree_init(tree);
    kept[0] = true;
    for (size_t id = 1; id < size; id++) {
        fg_context node = graph->tree.contexts.items[id];
        fg_context_id parent = moved[node.parent];
        if (kept[id]) {
            moved[id] = fg_tree_append(tree, (fg_context){parent, node.function, node.call_site});
            continue;
        }
        moved[id] = parent;
        pruned.merged_stacks += ranks[id] > 0;
        if (ranks[id] > 0 && kept[node.parent]) {
            FG_RESIZE(&narrow_child, tree->contexts.count);
            if (!narrow_child.items[parent])
                narrow_child.items[parent] = fg_tree_append(tree, (fg_context){parent, narrow, 0});
            moved[id] = narrow_child.items[parent];
        }
    }
    pruned.graph.node_of = fg_host_allocate(graph->context_count * sizeof *moved);
    for (size_t id = 0; id < graph->context_count; id++)
        pruned.graph.node_of[id] = moved[graph->node_of[id]];
    FG_RELEASE(&narrow_child);
    fg_host_release(moved);
    fg_host_release(kept);
    return pruned;
}
