#include "symbolize/intervals.h"

#include "base/sort.h"

#include <stdlib.h>

void fg_intervals_add(fg_intervals *intervals, uint64_t start, uint64_t end, uint32_t value)
{
    FG_ASSERT(value && !intervals->cuts.count);
    if (start < end)
        FG_PUSH(&intervals->added, (fg_interval){start, end, value});
}

static int by_value(const void *a, const void *b)
{
    return FG_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

// How many cuts are at or below the address.
static size_t count_up_to(const fg_intervals *intervals, uint64_t address)
{
    size_t low = 0, high = intervals->cuts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (intervals->cuts.items[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void paint(fg_intervals *intervals)
{
    for (size_t i = 0; i < intervals->added.count; i++) {
        FG_PUSH(&intervals->cuts, intervals->added.items[i].start);
        FG_PUSH(&intervals->cuts, intervals->added.items[i].end);
    }
    uint64_t *cuts = intervals->cuts.items;
    qsort(cuts, intervals->cuts.count, sizeof *cuts, by_value);
    size_t count = 0;
    for (size_t i = 0; i < intervals->cuts.count; i++)
        if (!count || cuts[i] != cuts[count - 1])
            cuts[count++] = cuts[i];
    intervals->cuts.count = count;
    FG_RESIZE(&intervals->values, count);
    for (size_t i = 0; i < intervals->added.count; i++) {
        fg_interval interval = intervals->added.items[i];
        for (size_t at = count_up_to(intervals, interval.start) - 1; cuts[at] < interval.end; at++)
            intervals->values.items[at] = interval.value;
    }
    FG_RELEASE(&intervals->added);
}

uint32_t fg_intervals_find(fg_intervals *intervals, uint64_t address, uint64_t *end)
{
    if (intervals->added.count)
        paint(intervals);
    size_t count = count_up_to(intervals, address);
    if (count < intervals->cuts.count)
        *end = FG_MIN(*end, intervals->cuts.items[count]);
    return count ? intervals->values.items[count - 1] : 0;
}

void fg_intervals_release(fg_intervals *intervals)
{
    FG_RELEASE(&intervals->added);
    FG_RELEASE(&intervals->cuts);
    FG_RELEASE(&intervals->values);
}
