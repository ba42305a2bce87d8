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

bool *fg_instructions_targets(const fg_listing *listing)
{
    bool *is_target = fg_host_allocate(listing->instructions.count + 1);
    for (size_t i = 0; i < listing->instructions.count; i++)
        if (listing->instructions.items[i].target)
            is_target[fg_instructions_find(listing, listing->instructions.items[i].target)] = true;
    return is_target;
}

uint64_t *fg_instructions_taken(const fg_profile *profile, const fg_listing *listing,
                                const uint64_t *counts)
{
    size_t count = listing->instructions.count;
    uint64_t *falls = fg_host_allocate((count + 1) * sizeof *falls);
    for (size_t i = 0; i < profile->jumps.count; i++) {
        fg_jump jump = profile->jumps.items[i];
        if (jump.function == listing->function)
            falls[fg_instructions_find(listing, jump.offset)] += jump.falls;
    }
    uint64_t *taken = fg_host_allocate((count + 1) * sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        fg_listed_instruction code = listing->instructions.items[i];
        // A jump that leads to the next instruction always seems to fall through.
        bool has_one_way =
            falls[i] && i + 1 < count && listing->instructions.items[i + 1].offset == code.target;
        bool is_known = profile->jumps.count && falls[i] <= counts[i] && !has_one_way;
        if (code.flow == FG_GOES_EITHER_WAY && counts[i])
            taken[i] = is_known ? counts[i] - falls[i] : FG_TAKEN_UNKNOWN;
        else if (code.flow != FG_GOES_ON)
            taken[i] = counts[i];
    }
    fg_host_release(falls);
    return taken;
}
