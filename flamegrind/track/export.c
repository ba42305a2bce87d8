#include "track/export.h"

#include "track/heap/timeline.h"
#include "track/stack/chart.h"

typedef struct {
    fg_tracker *tracker;
    fg_profile *profile;
    fg_metric *metrics[FG_KNOWN_METRICS]; // NULL for those that are left out
    fg_context_id *rows;                  // the profile's row for each context, once it has one
    uint32_t *first_stretches;            // by segment: the row of its first share, plus 1
    fg_ids path;
} exporter;

static fg_context_id add_row(exporter *out, fg_context_id parent, fg_edge edge)
{
    return fg_tree_append(&out->profile->tree, (fg_context){parent, edge.function, edge.call_site});
}

// The line of a script that is running in a context, or zeros. It is a hidden context of its own.
static fg_line script_line(const fg_contexts *contexts, const fg_node *node)
{
    for (fg_edge edge; (edge = fg_contexts_edge(contexts, node)).bits & FG_EDGE_HIDDEN;
         node = fg_contexts_parent(contexts, node))
        if (contexts->symbols->functions.items[edge.function].kind == FG_KIND_SCRIPT)
            return (fg_line){edge.function, edge.call_site};
    return (fg_line){0};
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
        const fg_node *node = fg_contexts_node(contexts, id);
        fg_edge edge = fg_contexts_edge(contexts, node);
        fg_line line = script_line(contexts, fg_contexts_parent(contexts, node));
        if (line.function)
            edge.call_site = line.location;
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
        for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
            add(out, metric, row, fg_column_get(&extras->by_site[metric], id));
    }
    // A block that is still live has lived until now.
    for (size_t id = 1; id < heap->blocks.records.count; id++) {
        const fg_block *block = &heap->blocks.records.items[id];
        if (block->site)
            add(out, FG_LIFETIME, out->rows[heap->sites.items[block->site].context],
                tracker->clock - block->birth);
    }
    fg_details_move(&out->profile->details, extras->details.items, extras->details.count,
                    out->rows);
    fg_timeline_export(heap, tracker->clock, out->rows, out->profile);
}

// Whether the frame before a context's left by a jump, straight or through stubs.
static bool is_tail_called(const fg_contexts *contexts, const fg_node *node)
{
    fg_edge edge = fg_contexts_edge(contexts, node);
    if (edge.bits & FG_EDGE_HIDDEN ||
        contexts->symbols->functions.items[edge.function].kind == FG_KIND_LABEL)
        return false;
    do {
        if (!(edge.bits & FG_EDGE_TAIL))
            return false;
        node = fg_contexts_parent(contexts, node);
        edge = fg_contexts_edge(contexts, node);
    } while (node->id && edge.bits & FG_EDGE_HIDDEN);
    return true;
}

// Memcheck's stacks lack the frames that made tail calls, so its suppressions do too.
static void export_tail_calls(exporter *out)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    const fg_heap *heap = &out->tracker->heap;
    bool *is_seen = fg_host_allocate(contexts->tree.contexts.count);
    for (size_t site = 1; site < heap->sites.count; site++) {
        fg_context_id id = heap->sites.items[site].live ? heap->sites.items[site].context : 0;
        for (; id && !is_seen[id]; id = contexts->tree.contexts.items[id].parent) {
            is_seen[id] = true;
            if (out->rows[id] && is_tail_called(contexts, fg_contexts_node(contexts, id)))
                add(out, FG_TAIL_CALLED, out->rows[id], 1);
        }
    }
    fg_host_release(is_seen);
}

static void add_stretch_cost(exporter *out, size_t stretch, fg_context_id row, size_t metric,
                             uint64_t amount)
{
    if (out->metrics[metric])
        FG_PUSH(&out->profile->stretch_costs,
                (fg_stretch_cost){amount, (uint32_t)stretch, row, out->metrics[metric]->name});
}

// A stub has no frame, so its cost is that of the call that went through it.
static void charge_call_site(exporter *out, fg_edge stub, fg_context_id row, size_t metric,
                             uint64_t value)
{
    const fg_symbols *symbols = out->profile->symbols;
    const fg_context *rows = out->profile->tree.contexts.items;
    fg_address address = fg_symbols_address(symbols, stub.call_site);
    fg_context_id caller = row;
    while (caller && !symbols->functions.items[rows[caller].function].object)
        caller = rows[caller].parent;
    fg_function_id function = rows[caller].function;
    if (!address.object || symbols->functions.items[function].object != address.object ||
        symbols->functions.items[stub.function].object)
        return;
    add_stretch_cost(out, out->profile->stretches.count, row, metric, value);
    FG_PUSH(&out->profile->stretches, (fg_stretch){address.offset, function, {0}});
}

static void export_contexts(exporter *out, fg_known_metric metric)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    const fg_column *column = &out->tracker->costs.by_node[metric];
    bool is_in_node = fg_metric_definitions[metric].storage == FG_STORED_IN_NODE;
    if (is_in_node && fg_node_counter_offset(metric) >= FG_EVENTS_OFFSET && !contexts->has_events)
        return;
    size_t count = is_in_node ? contexts->tree.contexts.count : column->count;
    FG_RESERVE(&out->metrics[metric]->self, count);
    for (fg_context_id id = 0; id < count; id++) {
        fg_node *node = fg_contexts_node(contexts, id);
        uint64_t value = is_in_node ? *fg_node_counter(node, metric) : column->items[id];
        fg_edge edge = fg_contexts_edge(contexts, node);
        bool is_hidden = edge.bits & FG_EDGE_HIDDEN;
        if (!value || !fg_contexts_is_collected(contexts, node) ||
            (is_hidden && metric == FG_CALLS))
            continue;
        fg_context_id row = row_for_costs(out, node);
        add(out, metric, row, value);
        fg_line line = script_line(contexts, node);
        if (line.location)
            fg_column_add(&out->metrics[metric]->by_line, fg_profile_line(out->profile, line),
                          value);
        else if (is_hidden && edge.bits & FG_EDGE_RELAY)
            charge_call_site(out, edge, row, metric, value);
    }
}

// `owner` is NULL for the runs that are not told apart by context. Where it is not collected,
// only what --collect-in selects in the segment counts, and nothing else has counted that.
static void export_runs(exporter *out, const fg_node *owner, fg_segment_id segment, uint64_t runs)
{
    const fg_costs *costs = &out->tracker->costs;
    size_t count = fg_costs_share_count(costs, segment);
    if (!out->first_stretches[segment]) {
        out->first_stretches[segment] = (uint32_t)out->profile->stretches.count + 1;
        for (size_t i = 0; i < count; i++) {
            fg_share share = fg_costs_share(costs, segment, i);
            if (share.metric != FG_SHARE_OF_FALLS) // such a share is alone
                FG_PUSH(&out->profile->stretches, share.stretch);
        }
    }
    fg_context_id row = owner ? row_for_costs(out, owner) : 0;
    bool is_collected = !owner || fg_contexts_is_collected(costs->contexts, owner);
    for (size_t i = 0; i < count; i++) {
        fg_share share = fg_costs_share(costs, segment, i);
        if (!is_collected && !(share.traits & FG_PLACE_SELECTED))
            continue;
        if (share.metric == FG_SHARE_OF_FALLS) {
            FG_PUSH(&out->profile->jumps,
                    (fg_jump){share.stretch.offset, runs, share.stretch.function});
            continue;
        }
        uint64_t amount = runs * share.amount;
        if (!is_collected)
            add(out, share.metric, row, amount * fg_stretch_weight(&share.stretch));
        add_stretch_cost(out, out->first_stretches[segment] - 1 + i, row, share.metric, amount);
    }
}

static void export_segments(exporter *out, const fg_export_extras *extras)
{
    fg_costs *costs = &out->tracker->costs;
    size_t count = fg_strings_count(&costs->segments);
    out->first_stretches = fg_host_allocate(count * sizeof *out->first_stretches);
    for (fg_segment_id segment = 1; segment < count; segment++)
        if (*fg_costs_run_counter(costs, segment))
            export_runs(out, NULL, segment, *fg_costs_run_counter(costs, segment));
    for (size_t i = 0; i < costs->pairs.count; i++) {
        fg_context_runs pair = costs->pairs.items[i];
        if (pair.runs)
            export_runs(out, fg_contexts_node(costs->contexts, pair.context), pair.segment,
                        pair.runs);
    }
    for (size_t i = 0; i < extras->runs.count; i++) {
        fg_context_runs pair = extras->runs.items[i];
        const fg_node *owner = fg_contexts_node(costs->contexts, pair.context);
        bool is_by_stack = costs->traits.items[pair.segment] & FG_PLACE_BY_STACK;
        if (fg_costs_collects(costs, owner, pair.segment))
            export_runs(out, is_by_stack ? owner : NULL, pair.segment, pair.runs);
    }
    fg_host_release(out->first_stretches);
}

static void export_chart(exporter *out, fg_chart *chart)
{
    const fg_contexts *contexts = &out->tracker->contexts;
    fg_chart_export(chart, out->tracker->clock, out->profile);
    for (size_t i = 0; i < out->profile->chart.count; i++) {
        fg_context_id *id = &out->profile->chart.items[i].context;
        bool is_collected = fg_contexts_is_collected(contexts, fg_contexts_node(contexts, *id));
        *id = is_collected ? row_of(out, *id) : 0;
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

    size_t count = tracker->contexts.tree.contexts.count;
    out.rows = fg_host_allocate(count * sizeof *out.rows);
    FG_RESERVE(&profile->tree.contexts, count);
    // Allocating stacks get the first rows, which keeps the many heap columns short.
    export_heap(&out, extras);
    export_tail_calls(&out);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++)
        if (out.metrics[metric])
            export_contexts(&out, metric);
    export_segments(&out, extras);
    if (extras->chart)
        export_chart(&out, extras->chart);
    FG_RELEASE(&out.path);
    fg_host_release(out.rows);
}
