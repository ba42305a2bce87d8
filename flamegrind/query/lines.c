#include "query/lines.h"

#include "base/sort.h"
#include "profile/known_metrics.h"
#include "profile/sameness.h"
#include "profile/walk.h"

// What one function spent on one line.
//
// A line can run under itself: in a recursion, or as a lambda written inside the call that takes
// it. Self costs by line are not kept by stack, so we add up what the function spent under that
// line, and leave that much of its cost there out of the inclusive cost.
typedef struct {
    fg_line line;
    uint64_t cost, under_itself;
    uint32_t next; // of the same location: its position + 1
} own_cost;

typedef struct {
    const fg_profile *profile;
    fg_function_id *same;
    fg_walk walk;
    fg_location_id *no_line; // by function: line 0 of its file
    fg_location_id *sites;   // by context: its call site, or else line 0 of its caller's file

    // The rest is for one metric.
    const fg_metric *metric;
    FG_ARRAY(own_cost) own;
    uint32_t *first_own; // by location: a position in `own` + 1
    uint64_t *spent;     // by function: its self cost in the walk so far
    bool *is_shared;     // by location: several functions have a cost there
    fg_line_costs costs;
} measurer;

// Nothing calls a signal or a label, and a recursion is charged to the line that entered it.
static void find_sites(measurer *state)
{
    const fg_tree *tree = &state->profile->tree;
    const fg_symbols *symbols = state->profile->symbols;
    uint32_t *keys = fg_host_allocate(tree->contexts.count * sizeof *keys);
    for (size_t id = 1; id < tree->contexts.count; id++)
        keys[id] = state->same[tree->contexts.items[id].function];
    bool *is_outermost = fg_walk_outermost(&state->walk, keys, symbols->functions.count);
    state->sites = fg_host_allocate(tree->contexts.count * sizeof *state->sites);
    for (size_t id = 1; id < tree->contexts.count; id++) {
        fg_context context = tree->contexts.items[id];
        bool is_code = !fg_function_is_marker(&symbols->functions.items[context.function]);
        state->sites[id] = context.call_site;
        if (!context.call_site && is_code && is_outermost[id])
            state->sites[id] = state->no_line[keys[context.parent]];
    }
    fg_host_release(is_outermost);
    fg_host_release(keys);
}

static void find_own_costs(measurer *state)
{
    const fg_profile *profile = state->profile;
    const fg_metric *metric = state->metric;
    size_t count = profile->symbols->functions.count;
    uint64_t *rests = fg_host_allocate(count * sizeof *rests); // by function: without a line
    for (size_t id = 1; metric->by_line.count && id < metric->self.count; id++)
        rests[state->same[profile->tree.contexts.items[id].function]] += metric->self.items[id];
    for (size_t row = 0; row < metric->by_line.count; row++) {
        fg_line line = profile->lines.items[row];
        uint64_t cost = metric->by_line.items[row];
        line.function = state->same[line.function];
        if (!cost || !profile->symbols->locations.items[line.location].line)
            continue;
        rests[line.function] -= FG_MIN(cost, rests[line.function]);
        FG_PUSH(&state->own, (own_cost){.line = line, .cost = cost});
    }
    for (fg_function_id id = 1; id < count; id++)
        if (rests[id] && state->no_line[id])
            FG_PUSH(&state->own, (own_cost){.line = {id, state->no_line[id]}, .cost = rests[id]});
    fg_host_release(rests);
}

static void note_function(measurer *state, fg_location_id location, fg_function_id function)
{
    fg_function_id *known = &state->costs.functions[location];
    state->is_shared[location] |= *known && *known != function;
    if (!*known)
        *known = function;
}

// Entering subtracts and leaving adds, modulo 2^64, which leaves what was spent in between.
static void cross_call(measurer *state, fg_location_id site, bool entering)
{
    if (!state->own.count)
        return;
    for (uint32_t link = state->first_own[site]; link; link = state->own.items[link - 1].next) {
        own_cost *own = &state->own.items[link - 1];
        uint64_t spent = state->spent[own->line.function];
        own->under_itself += entering ? 0 - spent : spent;
    }
}

static void add_callees(measurer *state)
{
    const fg_context *contexts = state->profile->tree.contexts.items;
    uint64_t *totals = fg_profile_totals(state->profile, state->metric);
    bool *is_open = fg_host_allocate(state->costs.count * sizeof *is_open);
    fg_walk open = {0};
    for (size_t i = 1; i <= state->walk.count; i++) {
        for (; open.count && FG_LAST(&open).end <= i; open.count--) {
            fg_location_id site = state->sites[FG_LAST(&open).context];
            is_open[site] = false;
            cross_call(state, site, false);
        }
        if (i == state->walk.count)
            break;
        fg_context_id id = state->walk.items[i].context;
        fg_location_id site = state->sites[id];
        if (site && totals[id])
            note_function(state, site, state->same[contexts[contexts[id].parent].function]);
        if (site && !is_open[site]) {
            is_open[site] = true;
            state->costs.inclusive[site] += totals[id];
            cross_call(state, site, true);
            FG_PUSH(&open, state->walk.items[i]);
        }
        state->spent[state->same[contexts[id].function]] += fg_column_get(&state->metric->self, id);
    }
    FG_RELEASE(&open);
    fg_host_release(is_open);
    fg_host_release(totals);
}

static void add_own_code(measurer *state)
{
    for (size_t i = 0; i < state->own.count; i++) {
        own_cost own = state->own.items[i];
        state->costs.self[own.line.location] += own.cost;
        state->costs.inclusive[own.line.location] += own.cost - FG_MIN(own.cost, own.under_itself);
        note_function(state, own.line.location, own.line.function);
    }
}

// An allocation, a system call or a call is an event of the line that made the call.
static void add_events(measurer *state)
{
    const fg_profile *profile = state->profile;
    const fg_metric *metric = state->metric;
    const fg_function *functions = profile->symbols->functions.items;
    bool is_heap = metric->flags & FG_METRIC_HEAP;
    bool any_frame = is_heap || metric == fg_known_metrics_find(profile, FG_CALLS);
    for (size_t id = 1; id < metric->self.count; id++) {
        const fg_context *contexts = profile->tree.contexts.items;
        size_t call = id;
        // A size class and a type stand on the allocator.
        while (is_heap && call && !contexts[call].call_site &&
               fg_function_is_marker(&functions[contexts[call].function]))
            call = contexts[call].parent;
        if (any_frame || functions[contexts[id].function].kind == FG_KIND_SYNTHETIC)
            state->costs.self[state->sites[call]] += metric->self.items[id];
    }
}

static fg_line_costs measure(measurer state, const fg_metric *metric)
{
    const fg_symbols *symbols = state.profile->symbols;
    size_t count = symbols->locations.count;
    fg_line_costs costs = {
        fg_host_allocate(count * sizeof(uint64_t)), fg_host_allocate(count * sizeof(uint64_t)),
        fg_host_allocate(count * sizeof(fg_function_id)), count, fg_column_sum(&metric->self)};
    state.metric = metric;
    state.costs = costs;
    state.is_shared = fg_host_allocate(count * sizeof *state.is_shared);
    state.spent = fg_host_allocate(symbols->functions.count * sizeof *state.spent);
    state.first_own = fg_host_allocate(count * sizeof *state.first_own);
    find_own_costs(&state);
    for (size_t i = 0; i < state.own.count; i++) {
        uint32_t *first = &state.first_own[state.own.items[i].line.location];
        state.own.items[i].next = *first;
        *first = (uint32_t)i + 1;
    }
    add_callees(&state);
    if (metric->by_line.count)
        add_own_code(&state);
    else
        add_events(&state);
    costs.self[0] = costs.inclusive[0] = 0;
    for (size_t id = 1; id < count; id++) {
        costs.inclusive[id] = FG_MAX(costs.inclusive[id], costs.self[id]);
        if (state.is_shared[id] && !symbols->locations.items[id].line)
            costs.functions[id] = 0;
    }
    fg_host_release(state.first_own);
    fg_host_release(state.spent);
    fg_host_release(state.is_shared);
    FG_RELEASE(&state.own);
    return costs;
}

void fg_lines_measure(const fg_profile *profile, const fg_metric *const *metrics, size_t count,
                      fg_line_costs *costs)
{
    fg_symbols *symbols = profile->symbols;
    measurer shared = {.profile = profile,
                       .same = fg_sameness_find(symbols),
                       .walk = fg_walk_create(&profile->tree)};
    shared.no_line = fg_host_allocate(symbols->functions.count * sizeof *shared.no_line);
    for (fg_function_id id = 1; id < symbols->functions.count; id++)
        shared.no_line[id] = fg_symbols_location(symbols, symbols->functions.items[id].file, 0);
    find_sites(&shared);
    for (size_t i = 0; i < count; i++)
        costs[i] = metrics[i] ? measure(shared, metrics[i]) : (fg_line_costs){0};
    fg_host_release(shared.same);
    fg_host_release(shared.no_line);
    fg_host_release(shared.sites);
    FG_RELEASE(&shared.walk);
}

void fg_lines_release(fg_line_costs *costs)
{
    fg_host_release(costs->self);
    fg_host_release(costs->inclusive);
    fg_host_release(costs->functions);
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
