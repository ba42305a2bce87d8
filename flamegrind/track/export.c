#include "track/export.h"

#include "track/heap/timeline.h"

typedef struct {
    fg_tracker *tracker;
    fg_profile *profile;
    fg_metric *metrics[FG_KNOWN_METRICS]; // NULL for those that are left out
    fg_context_id *rows;                  // the profile's row for each context, once it has one
    fg_ids path;
} exporter;

static fg_context_id add_row(exporter *out, fg_context_id parent, fg_edge edge)
{
    return fg_tree_append(&out->profile->tree, (fg_context){parent, edge.function, edge.call_site});
}

// Rows are made on demand, so that stacks with nothing counted stay out of the profile.
// A hidden context has its parent's row.
static fg_context_id row_of(exporter *out, fg_context_id id)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    for (; id && !out->rows[id]; id = contexts->tree.contexts.items[id].parent)
        FG_PUSH(&out->path, id);
    fg_context_id row = out->rows[id];
    for (; out->path.count; out->path.count--) {
        id = FG_LAST(&out->path);
        fg_edge edge = fg_contexts_edge(contexts, fg_contexts_node(contexts, id));
        if (!(edge.bits & FG_EDGE_HIDDEN))
            row = add_row(out, row, edge);
        out->rows[id] = row;
    }
    return row;
}

// The root can hold no cost, so code that is hidden right above it shows after all.
static fg_context_id row_for_costs(exporter *out, const fg_node *node)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    fg_context_id row = row_of(out, node->id);
    if (row)
        return row;
    while (node->id && !fg_contexts_edge(contexts, node).function)
        node = fg_contexts_parent(contexts, node);
    fg_function_id function = fg_contexts_edge(contexts, node).function;
    return add_row(out, 0, (fg_edge){function ? function : contexts->truncated, 0, 0});
}

static void add(exporter *out, size_t metric, fg_context_id row, uint64_t value)
{
    if (out->metrics[metric])
        fg_column_add(&out->metrics[metric]->self, row, value);
}

static void export_heap(exporter *out, const fg_export_extras *extras)
{
    const fg_tracker *tracker = out->tracker;
    const fg_heap *heap = &tracker->heap;
    for (size_t id = 1; id < heap->sites.count; id++) {
        const fg_heap_site *site = &heap->sites.items[id];
        fg_context_id row = row_for_costs(out, fg_contexts_node(&tracker->contexts, site->context));
        out->rows[site->context] = row;
        add(out, FG_ALLOC, row, site->alloc);
        add(out, FG_PEAK, row, fg_heap_site_peak(heap, site));
        add(out, FG_LIVE, row, site->live);
        add(out, FG_TEMPORARY, row, site->temporary);
        add(out, FG_REALLOCS, row, site->reallocs);
        add(out, FG_LIFETIME, row, site->lifetime);
        for (size_t i = 0; i < FG_SIZE_CLASSES; i++) {
            add(out, FG_ALLOCS, row, site->allocs[i]);
            add(out, FG_FIRST_SIZE_CLASS + i, row, site->allocs[i]);
        }
        for (size_t metric = FG_ALLOC; metric < FG_KNOWN_METRICS; metric++)
            add(out, metric, row, fg_column_get(&extras->by_site[metric], id));
    }
    // A block that is still live has lived until now.
    for (size_t id = 1; id < heap->blocks.records.count; id++) {
        const fg_block *block = &heap->blocks.records.items[id];
        if (block->site)
            add(out, FG_LIFETIME, out->rows[heap->sites.items[block->site].context],
                tracker->clock - block->birth);
    }
    fg_timeline_export(heap, tracker->clock, out->rows, out->profile);
}

static void export_nodes(exporter *out)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    for (fg_context_id id = 0; id < contexts->tree.contexts.count; id++) {
        const fg_node *node = fg_contexts_node(contexts, id);
        uint64_t calls = fg_contexts_edge(contexts, node).bits & FG_EDGE_HIDDEN ? 0 : node->calls;
        if (!(node->cpu || calls) || !fg_contexts_is_collected(contexts, node))
            continue;
        fg_context_id row = row_for_costs(out, node);
        add(out, FG_CPU, row, node->cpu);
        add(out, FG_CALLS, row, calls);
    }
}

static void export_costs(exporter *out, size_t metric)
{
    const fg_costs *costs = &out->tracker->costs;
    bool is_event =
        costs->contexts->has_events && metric != FG_CPU && fg_node_counter_offset(metric) >= 0;
    size_t count = is_event ? costs->contexts->tree.contexts.count : costs->by_node[metric].count;
    for (fg_context_id id = 0; id < count; id++) {
        fg_node *node = fg_contexts_node(costs->contexts, id);
        uint64_t value =
            is_event ? *fg_node_counter(node, metric) : costs->by_node[metric].items[id];
        if (value && fg_contexts_is_collected(costs->contexts, node))
            add(out, metric, row_for_costs(out, node), value);
    }
    for (size_t row = 0; row < costs->by_line[metric].count; row++) {
        uint64_t value = costs->by_line[metric].items[row];
        if (value)
            fg_column_add(&out->metrics[metric]->by_line,
                          fg_profile_line(out->profile, costs->lines.items[row]), value);
    }
}

void fg_export_profile(fg_tracker *tracker, fg_metric_set metrics, const fg_export_extras *extras,
                       fg_profile *profile)
{
    exporter out = {.tracker = tracker, .profile = profile};
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        if (metrics & FG_METRIC_BIT(metric))
            fg_profile_add_metric(profile, &fg_metric_definitions[metric]);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        out.metrics[metric] = fg_profile_metric(profile, fg_metric_definitions[metric].name);

    fg_costs_flush(&tracker->costs);
    size_t count = tracker->contexts.tree.contexts.count;
    out.rows = fg_host_allocate(count * sizeof *out.rows);
    FG_RESERVE(&profile->tree.contexts, count);
    // Allocating stacks get the first rows, which keeps the many heap columns short.
    export_heap(&out, extras);
    for (size_t metric = FG_CPU; metric <= FG_CALLS; metric++)
        if (out.metrics[metric])
            FG_RESERVE(&out.metrics[metric]->self, count);
    export_nodes(&out);
    for (size_t metric = 0; metric < FG_COUNT_OF(tracker->costs.by_node); metric++)
        if (out.metrics[metric])
            export_costs(&out, metric);
    FG_RELEASE(&out.path);
    fg_host_release(out.rows);
}
