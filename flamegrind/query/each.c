#include "config.h"

#include "query/each.h"

#include "profile/sameness.h"
#include "transform/pattern.h"

#include <stdlib.h>
#include <string.h>

bool fg_each_find(const fg_profile *profile, const char *pattern, fg_groups *rows,
                  fg_messages *messages)
{
    bool *matches = fg_host_allocate(profile->symbols->functions.count * sizeof *matches);
    fg_function_id *same = fg_sameness_find(profile->symbols);
    fg_map ids = {0};
    *rows = fg_groups_start(profile);
    fg_pattern_mark(pattern, profile->symbols, matches, messages);
    for (fg_context_id id = 1; id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        fg_function_id function = same[context.function];
        rows->of_context[id] = rows->of_context[context.parent];
        if (!rows->of_context[id] && matches[context.function])
            rows->of_context[id] = fg_groups_intern(
                rows, &ids, function, (fg_group){.function = function, .context = id});
    }
    fg_map_release(&ids);
    fg_host_release(same);
    fg_host_release(matches);
    return rows->rows.count > 1 ||
           fg_messages_fail(messages, "--each=%s matches no frame", pattern);
}

uint64_t *fg_each_calls(const fg_groups *rows, const fg_metric *calls, const bool *is_inlined)
{
    const fg_profile *profile = rows->profile;
    uint64_t *counts = fg_host_allocate(rows->rows.count * sizeof *counts);
    bool *is_unknown = fg_host_allocate(rows->rows.count * sizeof *is_unknown);
    for (fg_context_id id = 1; calls && id < profile->tree.contexts.count; id++) {
        fg_context context = profile->tree.contexts.items[id];
        uint32_t row = rows->of_context[id];
        if (!row || rows->of_context[context.parent])
            continue;
        is_unknown[row] |=
            (is_inlined && is_inlined[id]) ||
            profile->symbols->functions.items[context.function].kind == FG_KIND_INLINED;
        counts[row] = is_unknown[row] ? 0 : counts[row] + fg_column_get(&calls->self, id);
    }
    fg_host_release(is_unknown);
    return counts;
}

uint8_t *fg_each_sides(const fg_groups *rows, const fg_diff *diff)
{
    uint8_t *sides = fg_host_allocate(rows->rows.count);
    for (size_t id = 1; id < diff->profile.tree.contexts.count; id++)
        sides[rows->of_context[id]] |= diff->sides[id];
    return sides;
}

static int by_name(const void *first, const void *second, void *rows)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = strverscmp(fg_each_name(rows, a), fg_each_name(rows, b));
    return order ? order : (a > b) - (a < b);
}

fg_ids fg_each_sorted(const fg_groups *rows)
{
    fg_ids ids = {0};
    for (uint32_t row = 1; row < rows->rows.count; row++)
        FG_PUSH(&ids, row);
    if (ids.count)
        qsort_r(ids.items, ids.count, sizeof *ids.items, by_name, (void *)rows);
    return ids;
}
