#include "query/rank.h"

#include "base/sort.h"

static int highest_first(const void *data, uint32_t a, uint32_t b)
{
    const uint64_t *values = data;
    return FG_ORDER(values[b], values[a]);
}

static void keep_highest(fg_ids *ids, const uint64_t *values, size_t top)
{
    fg_sort_ids(ids->items, ids->count, highest_first, values);
    if (top)
        ids->count = FG_MIN(ids->count, top);
}

size_t fg_rank_highest(const uint64_t *values, size_t count, size_t top, fg_ids *ids)
{
    uint64_t to_beat = 0;
    size_t candidates = 0;
    ids->count = 0;
    for (size_t id = 1; id < count; id++) {
        candidates += values[id] != 0;
        if (values[id] <= to_beat)
            continue;
        FG_PUSH(ids, (uint32_t)id);
        if (top && ids->count / 2 > top) {
            keep_highest(ids, values, top);
            to_beat = values[FG_LAST(ids)];
        }
    }
    keep_highest(ids, values, top);
    return candidates - ids->count;
}
