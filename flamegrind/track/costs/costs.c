#include "track/costs/costs.h"

enum { CHUNK_COUNTERS = 1 << 12 };

void fg_costs_init(fg_costs *costs, fg_contexts *contexts)
{
    *costs = (fg_costs){.contexts = contexts};
    fg_tree_init(&costs->scopes);
}

void fg_costs_release(fg_costs *costs)
{
    fg_costs_zero(costs);
    for (size_t i = 0; i < costs->runs.count; i++)
        fg_host_release(costs->runs.items[i]);
    FG_RELEASE(&costs->runs);
    FG_RELEASE(&costs->lines);
    fg_map_release(&costs->line_rows);
    fg_strings_release(&costs->segments);
    fg_tree_release(&costs->scopes);
}

fg_scope_id fg_costs_scope(fg_costs *costs, fg_scope_id outer, fg_function_id function,
                           fg_location_id call_site)
{
    return fg_tree_intern(&costs->scopes, (fg_context){outer, function, call_site});
}

// Recursion is safe here: Valgrind keeps at most 1,023 levels of inlining.
// NOLINTNEXTLINE(misc-no-recursion)
fg_node *fg_costs_enter(fg_costs *costs, fg_node *owner, fg_scope_id scope)
{
    if (!scope)
        return owner;
    fg_context row = costs->scopes.contexts.items[scope];
    return fg_contexts_child(costs->contexts, fg_costs_enter(costs, owner, row.parent),
                             (fg_edge){row.function, row.call_site, FG_EDGE_TAIL});
}

fg_segment_id fg_costs_segment(fg_costs *costs, const fg_share *shares, size_t count)
{
    return fg_strings_intern(&costs->segments, (const char *)shares, count * sizeof *shares);
}

static size_t share_count(const fg_costs *costs, fg_segment_id segment)
{
    return fg_strings_get(&costs->segments, segment).length / sizeof(fg_share);
}

// Interned bytes are not aligned.
static fg_share share_at(const fg_costs *costs, fg_segment_id segment, size_t index)
{
    fg_share share;
    fg_copy(&share, fg_strings_get(&costs->segments, segment).text + index * sizeof share,
            sizeof share);
    return share;
}

static void add_to_line(fg_costs *costs, fg_place place, fg_known_metric metric, uint64_t amount)
{
    if (!place.location)
        return;
    uint64_t key = fg_map_pair(place.function, place.location);
    uint32_t row = fg_map_get(&costs->line_rows, key);
    if (!row) {
        FG_PUSH(&costs->lines, (fg_line){place.function, place.location});
        row = (uint32_t)costs->lines.count;
        fg_map_set(&costs->line_rows, key, row);
    }
    fg_column_add(&costs->by_line[metric], row - 1, amount);
}

static void add_to_frame(fg_costs *costs, fg_node *frame, fg_place place, fg_known_metric metric,
                         uint64_t amount)
{
    if (fg_node_counter_offset(metric) >= 0)
        *fg_node_counter(frame, metric) += amount;
    else
        fg_column_add(&costs->by_node[metric], frame->id, amount);
    if (fg_contexts_is_collected(costs->contexts, frame))
        add_to_line(costs, place, metric, amount);
}

void fg_costs_add(fg_costs *costs, fg_node *owner, fg_place place, fg_known_metric metric,
                  uint64_t amount)
{
    if (amount)
        add_to_frame(costs, fg_costs_enter(costs, owner, place.scope), place, metric, amount);
}

void fg_costs_add_runs(fg_costs *costs, fg_node *owner, fg_segment_id segment, uint64_t runs)
{
    fg_scope_id scope = 0;
    fg_node *frame = owner;
    for (size_t i = 0; i < share_count(costs, segment); i++) {
        fg_share share = share_at(costs, segment, i);
        if (share.place.scope != scope) {
            scope = share.place.scope;
            frame = fg_costs_enter(costs, owner, scope);
        }
        *fg_node_counter(owner, share.metric) -= runs * share.amount;
        add_to_frame(costs, frame, share.place, share.metric, runs * share.amount);
    }
}

uint64_t *fg_costs_run_counter(fg_costs *costs, fg_segment_id segment)
{
    while (costs->runs.count <= segment / CHUNK_COUNTERS)
        FG_PUSH(&costs->runs, fg_host_allocate(CHUNK_COUNTERS * sizeof(uint64_t)));
    return &costs->runs.items[segment / CHUNK_COUNTERS][segment % CHUNK_COUNTERS];
}

void fg_costs_flush(fg_costs *costs)
{
    for (fg_segment_id segment = 1; segment < fg_strings_count(&costs->segments); segment++) {
        uint64_t *runs = fg_costs_run_counter(costs, segment);
        for (size_t i = 0; *runs && i < share_count(costs, segment); i++) {
            fg_share share = share_at(costs, segment, i);
            add_to_line(costs, share.place, share.metric, *runs * share.amount);
        }
        *runs = 0;
    }
}

void fg_costs_zero(fg_costs *costs)
{
    for (size_t i = 0; i < costs->runs.count; i++)
        fg_fill(costs->runs.items[i], 0, CHUNK_COUNTERS * sizeof(uint64_t));
    for (size_t metric = 0; metric < FG_COUNT_OF(costs->by_line); metric++) {
        FG_RELEASE(&costs->by_line[metric]);
        FG_RELEASE(&costs->by_node[metric]);
    }
}
