#include "track/heap/ranges.h"

size_t fg_ranges_search(const fg_ranges *ranges, uintptr_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].span.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void fg_ranges_set(fg_ranges *ranges, fg_span span, unsigned tag)
{
    if (span.start >= span.end)
        return;
    size_t first = fg_ranges_search(ranges, span.start), end = first;
    while (end < ranges->count && ranges->items[end].span.start < span.end)
        end++;

    fg_tagged_span parts[3];
    size_t count = 0;
    if (first < end && ranges->items[first].span.start < span.start) {
        parts[count] = ranges->items[first];
        parts[count++].span.end = span.start;
    }
    if (tag)
        parts[count++] = (fg_tagged_span){span, tag};
    if (first < end && ranges->items[end - 1].span.end > span.end) {
        parts[count] = ranges->items[end - 1];
        parts[count++].span.start = span.end;
    }
    if (first == end && !count)
        return;

    size_t after = ranges->count - end;
    FG_RESERVE(ranges, first + count + after);
    __builtin_memmove(ranges->items + first + count, ranges->items + end, after * sizeof *parts);
    fg_copy(ranges->items + first, parts, count * sizeof *parts);
    ranges->count = first + count + after;
}
