#include "track/heap/ranges.h"

size_t fg_ranges_search(const fg_ranges *ranges, uintptr_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].range.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void fg_ranges_set(fg_ranges *ranges, fg_range range, unsigned tag)
{
    if (range.start >= range.end)
        return;
    size_t first = fg_ranges_search(ranges, range.start), end = first;
    while (end < ranges->count && ranges->items[end].range.start < range.end)
        end++;

    fg_tagged_range parts[3];
    size_t count = 0;
    if (first < end && ranges->items[first].range.start < range.start) {
        parts[count] = ranges->items[first];
        parts[count++].range.end = range.start;
    }
    if (tag)
        parts[count++] = (fg_tagged_range){range, tag};
    if (first < end && ranges->items[end - 1].range.end > range.end) {
        parts[count] = ranges->items[end - 1];
        parts[count++].range.start = range.end;
    }
    if (first == end && !count)
        return;

    size_t after = ranges->count - end;
    FG_RESERVE(ranges, first + count + after);
    __builtin_memmove(ranges->items + first + count, ranges->items + end, after * sizeof *parts);
    fg_copy(ranges->items + first, parts, count * sizeof *parts);
    ranges->count = first + count + after;
}
