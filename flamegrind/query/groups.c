#include "query/groups.h"

#include "base/text.h"
#include "profile/sameness.h"

uint32_t fg_groups_intern(fg_groups *groups, fg_map *ids, uint64_t key, fg_group group)
{
    uint32_t id = fg_map_get(ids, key);
    if (!id) {
        id = (uint32_t)groups->rows.count;
        fg_map_set(ids, key, id);
        FG_PUSH(&groups->rows, group);
    }
    return id;
}

// By function: the one that stands for all in its group.
static fg_function_id *representatives(const fg_symbols *symbols, fg_grouping by)
{
    fg_function_id *chosen = fg_sameness_find(symbols);
    fg_map firsts = {0};
    for (fg_function_id id = 1;
         by != FG_BY_FUNCTION && by != FG_BY_EDGE && id < symbols->functions.count; id++) {
        const fg_function *function = &symbols->functions.items[id];
        const fg_function *whole = &symbols->functions.items[chosen[id]];
        bool has_suffix = *fg_kind_spellings[function->kind].folded_suffix;
        uint64_t key = by == FG_BY_OBJECT ? whole->object
                       : by == FG_BY_FILE
                           ? whole->file
                           : fg_map_pair(function->name, has_suffix ? function->kind : 0);
        if (!fg_map_get(&firsts, key))
            fg_map_set(&firsts, key, by == FG_BY_STACK ? id : chosen[id]);
        chosen[id] = fg_map_get(&firsts, key);
    }
    fg_map_release(&firsts);
    return chosen;
}

static void group_functions(fg_groups *groups, const fg_function_id *chosen)
{
    const fg_profile *profile = groups->profile;
    uint32_t *ids = fg_host_allocate(profile->symbols->functions.count * sizeof *ids);
    for (fg_context_id id = 1; id < profile->tree.contexts.count; id++) {
        fg_function_id function = chosen[profile->tree.contexts.items[id].function];
        if (!ids[function]) {
            ids[function] = (uint32_t)groups->rows.count;
            FG_PUSH(&groups->rows, (fg_group){.function = function, .context = id});
        }
        groups->of_context[id] = ids[function];
    }
    fg_host_release(ids);
}

static void group_stacks(fg_groups *groups, const fg_function_id *chosen)
{
    const fg_tree *tree = &groups->profile->tree;
    fg_tree merged;
    fg_tree_init(&merged);
    for (fg_context_id id = 1; id < tree->contexts.count; id++) {
        fg_context context = tree->contexts.items[id];
        fg_context key = {groups->of_context[context.parent], chosen[context.function], 0};
        groups->of_context[id] = fg_tree_intern(&merged, key);
        if (groups->of_context[id] == groups->rows.count)
            FG_PUSH(&groups->rows, (fg_group){.function = context.function, .context = id});
    }
    fg_tree_release(&merged);
}

static void group_edges(fg_groups *groups, const fg_function_id *chosen)
{
    const fg_tree *tree = &groups->profile->tree;
    fg_map ids = {0};
    for (fg_context_id id = 1; id < tree->contexts.count; id++) {
        fg_context context = tree->contexts.items[id];
        fg_group edge = {chosen[context.function],
                         chosen[tree->contexts.items[context.parent].function], 0, id, false};
        if (context.parent)
            groups->of_context[id] =
                fg_groups_intern(groups, &ids, fg_map_pair(edge.other, edge.function), edge);
    }
    fg_map_release(&ids);
}

fg_groups fg_groups_start(const fg_profile *profile)
{
    fg_groups groups = {.profile = profile};
    FG_RESIZE(&groups.rows, 1);
    groups.of_context = fg_host_allocate(profile->tree.contexts.count * sizeof(uint32_t));
    return groups;
}

fg_groups fg_groups_create(const fg_profile *profile, fg_grouping by)
{
    fg_groups groups = fg_groups_start(profile);
    fg_function_id *chosen = representatives(profile->symbols, by);
    if (by == FG_BY_STACK)
        group_stacks(&groups, chosen);
    else if (by == FG_BY_EDGE)
        group_edges(&groups, chosen);
    else
        group_functions(&groups, chosen);
    fg_host_release(chosen);
    return groups;
}

void fg_groups_release(fg_groups *groups)
{
    FG_RELEASE(&groups->rows);
    fg_host_release(groups->of_context);
    fg_host_release(groups->of_line);
    fg_host_release(groups->of_lineless);
    fg_host_release(groups->is_outermost);
}

uint64_t *fg_groups_self(const fg_groups *groups, const fg_metric *metric)
{
    uint64_t *sums = fg_host_allocate(groups->rows.count * sizeof *sums);
    for (size_t id = 1; metric && id < metric->self.count; id++)
        if (metric->self.items[id])
            sums[groups->of_context[id]] += metric->self.items[id];
    for (size_t row = 0; metric && groups->of_line && row < metric->by_line.count; row++) {
        uint64_t moved = FG_MIN(metric->by_line.items[row], sums[groups->of_lineless[row]]);
        sums[groups->of_lineless[row]] -= moved;
        sums[groups->of_line[row]] += moved;
    }
    return sums;
}

uint64_t *fg_groups_total(fg_groups *groups, const fg_metric *metric)
{
    const fg_tree *tree = &groups->profile->tree;
    if (!groups->is_outermost) {
        fg_walk walk = fg_walk_create(tree);
        groups->is_outermost = fg_walk_outermost(&walk, groups->of_context, groups->rows.count);
        FG_RELEASE(&walk);
    }
    uint64_t *sums = fg_host_allocate(groups->rows.count * sizeof *sums);
    uint64_t *totals = fg_profile_totals(groups->profile, metric);
    for (size_t id = 1; id < tree->contexts.count; id++)
        if (groups->is_outermost[id])
            sums[groups->of_context[id]] += totals[id];
    fg_host_release(totals);
    return sums;
}

void fg_groups_choose_contexts(fg_groups *groups, const fg_column *values)
{
    for (fg_context_id id = 1; id < values->count; id++) {
        fg_group *group = &groups->rows.items[groups->of_context[id]];
        if (values->items[id] > fg_column_get(values, group->context))
            group->context = id;
    }
}

static bool is_worth_keeping(const fg_symbols *symbols, const fg_closeness *closeness,
                             fg_function_id function)
{
    return (closeness[function] == FG_CLOSENESS_USER && symbols->functions.items[function].file) ||
           fg_text_equal(fg_symbols_name(symbols, function), "main");
}

size_t fg_groups_drop_wrappers(const fg_groups *groups, const fg_closeness *closeness,
                               const uint64_t *totals, size_t top, uint64_t *ranks)
{
    const fg_tree *tree = &groups->profile->tree;
    size_t ranked = 0, dropped = 0;
    for (size_t id = 1; id < groups->rows.count; id++)
        ranked += ranks[id] != 0;
    if (!top || ranked <= top)
        return 0;

    uint64_t *largest_child = fg_host_allocate(tree->contexts.count * sizeof(uint64_t));
    double *slack = fg_host_allocate(groups->rows.count * sizeof *slack);
    for (size_t id = tree->contexts.count; id-- > 1;) {
        fg_context context = tree->contexts.items[id];
        if (closeness[context.function] >= closeness[tree->contexts.items[context.parent].function])
            largest_child[context.parent] = FG_MAX(largest_child[context.parent], totals[id]);
        if (groups->is_outermost[id])
            slack[groups->of_context[id]] += (double)largest_child[id] - 0.97 * (double)totals[id];
    }
    for (size_t id = 1; id < groups->rows.count; id++) {
        fg_function_id function = groups->rows.items[id].function;
        if (ranks[id] && slack[id] > 0 &&
            !is_worth_keeping(groups->profile->symbols, closeness, function)) {
            ranks[id] = 0;
            dropped++;
        }
    }
    fg_host_release(slack);
    fg_host_release(largest_child);
    return dropped;
}
