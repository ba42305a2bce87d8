#include "query/instructions.h"

uint64_t *fg_instructions_by_function(const fg_profile *profile, const fg_metric *metric)
{
    uint64_t *costs = fg_host_allocate(profile->symbols->functions.count * sizeof *costs);
    for (size_t i = 0; i < profile->stretch_costs.count; i++) {
        fg_stretch_cost cost = profile->stretch_costs.items[i];
        const fg_stretch *stretch = &profile->stretches.items[cost.stretch];
        if (cost.metric == metric->name && stretch->lengths[0])
            costs[stretch->function] += cost.amount * fg_stretch_weight(stretch);
    }
    return costs;
}

size_t fg_instructions_find(const fg_listing *listing, uint64_t offset)
{
    size_t low = 0, high = listing->instructions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (listing->instructions.items[middle].offset == offset)
            return middle;
        if (listing->instructions.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return listing->instructions.count;
}

fg_instruction_costs fg_instructions_measure(const fg_profile *profile, const fg_listing *listing,
                                             const fg_metric *metric)
{
    size_t count = listing->instructions.count;
    fg_instruction_costs costs = {.own = fg_host_allocate((count + 1) * sizeof(uint64_t)),
                                  .stubs = fg_host_allocate((count + 1) * sizeof(uint64_t))};
    for (size_t i = 0; i < profile->stretch_costs.count; i++) {
        fg_stretch_cost cost = profile->stretch_costs.items[i];
        fg_stretch rest = profile->stretches.items[cost.stretch];
        if (cost.metric != metric->name || rest.function != listing->function)
            continue;
        uint64_t *column = rest.lengths[0] ? costs.own : costs.stubs;
        for (size_t k = 0; k < fg_stretch_weight(&rest); rest.offset += rest.lengths[k++]) {
            column[fg_instructions_find(listing, rest.offset)] += cost.amount;
            costs.total += rest.lengths[0] ? cost.amount : 0;
        }
    }
    costs.unlisted = costs.own[count];
    return costs;
}

void fg_instructions_release(fg_instruction_costs *costs)
{
    fg_host_release(costs->own);
    fg_host_release(costs->stubs);
}

// Jumps are not recorded, but nearly all follow from the counts: an instruction ran as often as
// control came to it. If a conditional jump ran 10 times, and the next instruction, to which
// nothing else leads, 3 times, then it was taken 7 times. That in turn may settle another jump to
// the same target.
typedef struct {
    uint64_t known;   // how often control is known to have come
    size_t open_ways; // from conditional jumps that are not yet settled
    bool is_closed;   // it comes in no other way
} arrivals;

typedef struct {
    const fg_listing *listing;
    const uint64_t *counts;
    uint64_t *taken;
    arrivals *at; // by instruction, and one more for all that lies outside
} solver;

static size_t target_of(const solver *state, size_t jump)
{
    return fg_instructions_find(state->listing, state->listing->instructions.items[jump].target);
}

static void add_ways(solver *state)
{
    const fg_listed_instruction *code = state->listing->instructions.items;
    size_t count = state->listing->instructions.count;
    bool jumps_anywhere = false;
    for (size_t i = 0; i < count; i++) {
        fg_control_flow flow = code[i].flow;
        jumps_anywhere |= flow == FG_GOES_ANYWHERE && state->counts[i];
        state->taken[i] =
            flow == FG_GOES_TO_TARGET || flow == FG_GOES_ANYWHERE ? state->counts[i] : 0;
        if (flow == FG_GOES_ON) {
            state->at[i + 1].known += state->counts[i];
        } else if (flow == FG_GOES_TO_TARGET) {
            state->at[target_of(state, i)].known += state->counts[i];
        } else if (flow == FG_GOES_EITHER_WAY && state->counts[i]) {
            state->taken[i] = FG_TAKEN_UNKNOWN;
            state->at[i + 1].open_ways++;
            state->at[target_of(state, i)].open_ways++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        fg_control_flow before = i ? code[i - 1].flow : FG_GOES_AWAY;
        bool is_resumed =
            (before == FG_GOES_AWAY || before == FG_GOES_ROUND) && (!i || state->counts[i - 1]);
        state->at[i].is_closed =
            !jumps_anywhere && !code[i].is_entry && !is_resumed && code[i].flow != FG_GOES_ROUND;
    }
}

// How often one open way to an instruction was gone, if that is certain.
static uint64_t way_to(const solver *state, size_t index, uint64_t most)
{
    if (index == state->listing->instructions.count)
        return FG_TAKEN_UNKNOWN;
    arrivals at = state->at[index];
    uint64_t rest = state->counts[index] - at.known;
    bool is_certain = !rest || (at.is_closed && at.open_ways == 1);
    return is_certain && rest <= most ? rest : FG_TAKEN_UNKNOWN;
}

static bool settle(solver *state, size_t jump)
{
    size_t target = target_of(state, jump);
    uint64_t runs = state->counts[jump], passed = way_to(state, jump + 1, runs);
    uint64_t taken = passed == FG_TAKEN_UNKNOWN ? way_to(state, target, runs) : runs - passed;
    if (taken == FG_TAKEN_UNKNOWN)
        return false;
    state->taken[jump] = taken;
    state->at[target].known += taken;
    state->at[target].open_ways--;
    state->at[jump + 1].known += runs - taken;
    state->at[jump + 1].open_ways--;
    return true;
}

// Control can also come from code that is not listed. Where a jump's ends show that, it is unsure.
static bool adds_up(const solver *state, size_t index)
{
    arrivals at = state->at[index];
    return !at.is_closed || at.open_ways || at.known == state->counts[index];
}

uint64_t *fg_instructions_taken(const fg_listing *listing, const uint64_t *counts)
{
    size_t count = listing->instructions.count;
    solver state = {listing, counts, fg_host_allocate(count * sizeof(uint64_t)),
                    fg_host_allocate((count + 1) * sizeof(arrivals))};
    add_ways(&state);
    for (bool has_settled = true; has_settled;) {
        has_settled = false;
        for (size_t i = 0; i < count; i++)
            has_settled |= state.taken[i] == FG_TAKEN_UNKNOWN && settle(&state, i);
    }
    for (size_t i = 0; i < count; i++)
        if (listing->instructions.items[i].flow == FG_GOES_EITHER_WAY && counts[i] &&
            !(adds_up(&state, i + 1) && adds_up(&state, target_of(&state, i))))
            state.taken[i] = FG_TAKEN_UNKNOWN;
    fg_host_release(state.at);
    return state.taken;
}
