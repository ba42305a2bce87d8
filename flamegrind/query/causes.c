#include "query/causes.h"

#include "profile/known_metrics.h"

fg_changes fg_changes_create(const fg_diff *diff, const fg_closeness *closeness)
{
    const fg_profile *profile = &diff->profile;
    fg_changes changes = {.diff = diff,
                          .functions = fg_groups_create(profile, FG_BY_FUNCTION),
                          .owners = fg_owner_of_contexts(profile, closeness)};
    changes.sides = fg_host_allocate(changes.functions.rows.count);
    changes.is_inlined = fg_host_allocate(changes.functions.rows.count * sizeof(bool));
    for (size_t id = 1; id < profile->tree.contexts.count; id++) {
        changes.sides[changes.functions.of_context[id]] |= diff->sides[id];
        changes.is_inlined[changes.functions.of_context[id]] |= diff->is_inlined[id];
    }
    const fg_metric *calls = fg_known_metrics_find(profile, FG_CALLS);
    if (calls && !diff->is_normalized) {
        fg_metric before = fg_diff_before(diff, calls);
        changes.calls.on[FG_BEFORE] = fg_groups_self(&changes.functions, &before);
        changes.calls.on[FG_AFTER] = fg_groups_self(&changes.functions, calls);
    }
    return changes;
}

void fg_changes_release(fg_changes *changes)
{
    fg_groups_release(&changes->functions);
    fg_host_release(changes->sides);
    fg_host_release(changes->is_inlined);
    fg_host_release(changes->owners);
    fg_pairs_release(&changes->calls);
}

uint64_t *fg_pairs_distances(fg_pairs pairs, size_t count, bool only_growth)
{
    uint64_t *sizes = fg_host_allocate(count * sizeof *sizes);
    for (size_t id = 1; id < count; id++) {
        uint64_t before = pairs.on[FG_BEFORE][id], after = pairs.on[FG_AFTER][id];
        sizes[id] = after > before ? after - before : only_growth ? 0 : before - after;
    }
    return sizes;
}

void fg_pairs_release(fg_pairs *pairs)
{
    fg_host_release(pairs->on[FG_BEFORE]);
    fg_host_release(pairs->on[FG_AFTER]);
}

// Within a scope, a cost whose owner is outside goes to the frame at which the scope starts.
static fg_context_id *owners_within(const fg_changes *changes, const bool *scope)
{
    const fg_tree *tree = &changes->diff->profile.tree;
    fg_context_id *owners = fg_host_allocate(tree->contexts.count * sizeof *owners);
    for (fg_context_id id = 1; id < tree->contexts.count; id++) {
        fg_context_id parent = tree->contexts.items[id].parent;
        if (!scope || scope[changes->owners[id]])
            owners[id] = changes->owners[id];
        else if (scope[id])
            owners[id] = scope[parent] ? owners[parent] : id;
    }
    return owners;
}

fg_causes fg_causes_find(const fg_changes *changes, const fg_metric *metric, const bool *scope,
                         bool only_growth)
{
    fg_column sides[FG_SIDES] = {fg_diff_before(changes->diff, metric).self, metric->self};
    return fg_causes_between(changes, sides, scope, only_growth);
}

fg_causes fg_causes_between(const fg_changes *changes, const fg_column sides[FG_SIDES],
                            const bool *scope, bool only_growth)
{
    size_t contexts = changes->diff->profile.tree.contexts.count;
    size_t functions = changes->functions.rows.count;
    fg_context_id *owners = owners_within(changes, scope);
    fg_causes causes;
    for (size_t side = 0; side < FG_SIDES; side++) {
        causes.by_context.on[side] = fg_host_allocate(contexts * sizeof(uint64_t));
        causes.by_function.on[side] = fg_host_allocate(functions * sizeof(uint64_t));
        for (size_t id = 1; id < sides[side].count; id++) {
            uint64_t value = sides[side].items[id];
            causes.by_context.on[side][owners[id]] += value;
            causes.by_function.on[side][changes->functions.of_context[owners[id]]] += value;
        }
    }
    causes.context_sizes = fg_pairs_distances(causes.by_context, contexts, only_growth);
    causes.function_sizes = fg_pairs_distances(causes.by_function, functions, only_growth);
    fg_host_release(owners);
    return causes;
}

void fg_causes_release(fg_causes *causes)
{
    fg_pairs_release(&causes->by_context);
    fg_pairs_release(&causes->by_function);
    fg_host_release(causes->context_sizes);
    fg_host_release(causes->function_sizes);
}

static bool has_grown(fg_pairs pairs, size_t id)
{
    return pairs.on[FG_AFTER][id] > pairs.on[FG_BEFORE][id];
}

fg_context_id *fg_causes_main_stacks(const fg_changes *changes, const fg_causes *causes)
{
    fg_context_id *chosen = fg_host_allocate(changes->functions.rows.count * sizeof *chosen);
    for (fg_context_id id = 1; id < changes->diff->profile.tree.contexts.count; id++) {
        uint32_t function = changes->functions.of_context[id];
        if (causes->context_sizes[id] > causes->context_sizes[chosen[function]] &&
            has_grown(causes->by_context, id) == has_grown(causes->by_function, function))
            chosen[function] = id;
    }
    return chosen;
}
