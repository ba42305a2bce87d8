#include "query/lines.h"

#include "base/sort.h"
#include "profile/known_metrics.h"
#include "profile/walk.h"

// A line can run under itself: in a recursion, or as a lambda written inside the call that takes
// it. Self costs by line are not kept by stack, so for each row of `lines` we add up what its
// function spent under that line, and leave that much of the row out of the inclusive cost.
typedef struct {
    const fg_profile *profile;
    uint32_t *first_row, *next_row; // by location and by row: lists of row + 1
    uint64_t *spent;                // by function: its self cost in the walk so far
    uint64_t *under_itself;         // by row
} overlap;

static overlap overlap_create(const fg_profile *profile, const fg_metric *metric)
{
    const fg_symbols *symbols = profile->symbols;
    size_t rows = metric->by_line.count;
    overlap result = {profile, fg_host_allocate(symbols->locations.count * sizeof(uint32_t)),
                      fg_host_allocate(rows * sizeof(uint32_t)),
                      fg_host_allocate(symbols->functions.count * sizeof(uint64_t)),
                      fg_host_allocate(rows * sizeof(uint64_t))};
    for (size_t row = 0; row < rows; row++) {
        fg_location_id location = profile->lines.items[row].location;
        result.next_row[row] = result.first_row[location];
        result.first_row[location] = (uint32_t)row + 1;
    }
    return result;
}

static void overlap_release(overlap *shared)
{
    fg_host_release(shared->first_row);
    fg_host_release(shared->next_row);
    fg_host_release(shared->spent);
    fg_host_release(shared->under_itself);
}

// Entering subtracts and leaving adds, modulo 2^64, which leaves what was spent in between.
static void cross_call(overlap *shared, fg_location_id call_site, bool entering)
{
    for (uint32_t link = shared->first_row[call_site]; link; link = shared->next_row[link - 1]) {
        uint64_t spent = shared->spent[shared->profile->lines.items[link - 1].function];
        shared->under_itself[link - 1] += entering ? 0 - spent : spent;
    }
}

static void add_callees(fg_line_costs *costs, overlap *shared, const fg_metric *metric)
{
    const fg_context *contexts = shared->profile->tree.contexts.items;
    uint64_t *totals = fg_profile_totals(shared->profile, metric);
    bool *is_open = fg_host_allocate(costs->count * sizeof *is_open);
    fg_walk walk = fg_walk_create(&shared->profile->tree), open = {0};
    for (size_t i = 1; i <= walk.count; i++) {
        for (; open.count && FG_LAST(&open).end <= i; open.count--) {
            fg_location_id call_site = contexts[FG_LAST(&open).context].call_site;
            is_open[call_site] = false;
            cross_call(shared, call_site, false);
        }
        if (i == walk.count)
            break;
        fg_context_id id = walk.items[i].context;
        fg_location_id call_site = contexts[id].call_site;
        if (call_site && !is_open[call_site]) {
            is_open[call_site] = true;
            costs->inclusive[call_site] += totals[id];
            cross_call(shared, call_site, true);
            FG_PUSH(&open, walk.items[i]);
        }
        shared->spent[contexts[id].function] += fg_column_get(&metric->self, id);
    }
    FG_RELEASE(&open);
    FG_RELEASE(&walk);
    fg_host_release(is_open);
    fg_host_release(totals);
}

static void add_own_code(fg_line_costs *costs, const overlap *shared, const fg_metric *metric)
{
    for (size_t row = 0; row < metric->by_line.count; row++) {
        fg_location_id location = shared->profile->lines.items[row].location;
        uint64_t value = metric->by_line.items[row];
        costs->self[location] += value;
        costs->inclusive[location] += value - FG_MIN(value, shared->under_itself[row]);
    }
}

// An allocation, a system call or a call is an event of the line that made the call.
static void add_events(fg_line_costs *costs, const fg_profile *profile, const fg_metric *metric)
{
    const fg_context *contexts = profile->tree.contexts.items;
    const fg_function *functions = profile->symbols->functions.items;
    bool any_frame =
        (metric->flags & FG_METRIC_HEAP) || metric == fg_known_metrics_find(profile, FG_CALLS);
    for (size_t id = 1; id < metric->self.count; id++) {
        fg_context context = contexts[id];
        bool synthetic = functions[context.function].kind == FG_KIND_SYNTHETIC;
        if (synthetic && !context.call_site && (metric->flags & FG_METRIC_HEAP))
            context = contexts[context.parent]; // a size class on top of its allocator
        if (any_frame || synthetic)
            costs->self[context.call_site] += metric->self.items[id];
    }
}

fg_line_costs fg_lines_measure(const fg_profile *profile, const fg_metric *metric)
{
    size_t count = profile->symbols->locations.count;
    fg_line_costs costs = {fg_host_allocate(count * sizeof(uint64_t)),
                           fg_host_allocate(count * sizeof(uint64_t)), count,
                           fg_column_sum(&metric->self)};
    overlap shared = overlap_create(profile, metric);
    add_callees(&costs, &shared, metric);
    if (metric->by_line.count)
        add_own_code(&costs, &shared, metric);
    else
        add_events(&costs, profile, metric);
    overlap_release(&shared);
    costs.self[0] = costs.inclusive[0] = 0;
    for (size_t id = 1; id < count; id++)
        costs.inclusive[id] = FG_MAX(costs.inclusive[id], costs.self[id]);
    return costs;
}

void fg_lines_release(fg_line_costs *costs)
{
    fg_host_release(costs->self);
    fg_host_release(costs->inclusive);
    *costs = (fg_line_costs){0};
}

static int by_file_and_line(const void *data, uint32_t a, uint32_t b)
{
    const fg_location *locations = data;
    return FG_ORDER(fg_map_pair(locations[a].file, locations[a].line),
                    fg_map_pair(locations[b].file, locations[b].line));
}

fg_ids fg_lines_in_order(const fg_symbols *symbols, const fg_line_costs *costs, size_t count)
{
    fg_ids ids = {0};
    for (size_t id = 1; id < symbols->locations.count; id++) {
        bool has_cost = false;
        for (size_t i = 0; i < count; i++)
            has_cost = has_cost || (id < costs[i].count && costs[i].inclusive[id]);
        if (has_cost)
            FG_PUSH(&ids, (uint32_t)id);
    }
    fg_sort_ids(ids.items, ids.count, by_file_and_line, symbols->locations.items);
    return ids;
}
