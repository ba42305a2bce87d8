#include "query/hot_spots.h"

#include "profile/known_metrics.h"
#include "profile/sameness.h"

static bool has_line(const fg_profile *profile, fg_location_id location)
{
    return profile->symbols->locations.items[location].line;
}

static uint32_t spot_at(fg_groups *groups, fg_map *ids, fg_function_id function,
                        fg_location_id location, fg_context_id context)
{
    return fg_groups_intern(groups, ids, fg_map_pair(function, location),
                            (fg_group){function, 0, location, context, false});
}

// Costs by line are not kept by stack, so they can only split a function that owns all its cost.
static void split_by_line(fg_groups *groups, fg_map *ids, const fg_function_id *same,
                          const bool *is_ever_owned)
{
    const fg_profile *profile = groups->profile;
    groups->of_line = fg_host_allocate(profile->lines.count * sizeof(uint32_t));
    groups->of_lineless = fg_host_allocate(profile->lines.count * sizeof(uint32_t));
    for (size_t row = 0; row < profile->lines.count; row++) {
        fg_line line = profile->lines.items[row];
        fg_function_id function = same[line.function];
        uint32_t lineless = fg_map_get(ids, fg_map_pair(function, 0));
        if (!lineless || !has_line(profile, line.location))
            continue;
        groups->rows.items[lineless].has_all_lines = is_ever_owned[function];
        if (is_ever_owned[function])
            continue;
        groups->of_lineless[row] = lineless;
        groups->of_line[row] =
            spot_at(groups, ids, function, line.location, groups->rows.items[lineless].context);
    }
}

static void group_contexts(fg_groups *groups, const fg_function_id *same,
                           const fg_closeness *closeness)
{
    const fg_profile *profile = groups->profile;
    const fg_context *contexts = profile->tree.contexts.items;
    fg_context_id *owners = fg_owner_of_contexts(profile, closeness);
    bool *is_ever_owned = fg_host_allocate(profile->symbols->functions.count * sizeof(bool));
    fg_map ids = {0}, calls = {0};
    for (fg_context_id id = 1; id < profile->tree.contexts.count; id++) {
        fg_context_id owner = owners[id], parent = contexts[id].parent;
        fg_function_id function = same[contexts[owner].function],
                       callee = same[contexts[id].function];
        if (owner == id)
            groups->of_context[id] = spot_at(groups, &ids, function, 0, id);
        else if (owner != parent)
            groups->of_context[id] = groups->of_context[parent];
        else if (has_line(profile, contexts[id].call_site))
            groups->of_context[id] = spot_at(groups, &ids, function, contexts[id].call_site, owner);
        else
            groups->of_context[id] =
                fg_groups_intern(groups, &calls, fg_map_pair(function, callee),
                                 (fg_group){function, callee, 0, owner, false});
        is_ever_owned[callee] |= owner != id;
    }
    split_by_line(groups, &ids, same, is_ever_owned);
    fg_map_release(&ids);
    fg_map_release(&calls);
    fg_host_release(is_ever_owned);
    fg_host_release(owners);
}

fg_groups fg_hot_spots_find(const fg_profile *profile, const fg_closeness *closeness)
{
    fg_groups spots = fg_groups_start(profile);
    fg_function_id *same = fg_sameness_find(profile->symbols);
    group_contexts(&spots, same, closeness);
    fg_host_release(same);
    return spots;
}

fg_location fg_hot_spots_place(const fg_profile *profile, const fg_metric *metric, fg_group spot)
{
    const fg_function *function = &profile->symbols->functions.items[spot.function];
    if (spot.location)
        return profile->symbols->locations.items[spot.location];
    bool is_entered = !spot.other && metric && metric == fg_known_metrics_find(profile, FG_CALLS);
    return (fg_location){function->file, is_entered ? function->line : 0};
}

fg_function_id fg_hot_spots_named_caller(const fg_profile *profile, const fg_closeness *closeness,
                                         fg_group spot)
{
    const fg_context *contexts = profile->tree.contexts.items;
    const fg_function *functions = profile->symbols->functions.items;
    if (functions[spot.function].kind != FG_KIND_UNNAMED)
        return 0;
    fg_context_id id = spot.context;
    while (id && contexts[id].function != spot.function)
        id = contexts[id].parent;
    while (functions[contexts[id].function].kind == FG_KIND_UNNAMED)
        id = contexts[id].parent;
    fg_function_id caller = contexts[id].function;
    return closeness[caller] >= closeness[spot.function] ? caller : 0;
}

uint64_t *fg_hot_spots_by_file(const fg_groups *spots, const fg_metric *metric)
{
    uint64_t *sums = fg_host_allocate(spots->profile->symbols->files.count * sizeof *sums);
    uint64_t *costs = fg_groups_self(spots, metric);
    for (size_t id = 1; id < spots->rows.count; id++)
        sums[fg_hot_spots_place(spots->profile, NULL, spots->rows.items[id]).file] += costs[id];
    fg_host_release(costs);
    return sums;
}
