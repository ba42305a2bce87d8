// Ranges of addresses that do not overlap, each with a tag. All zeros is an empty set.
#ifndef FG_TRACK_RANGES_H
#define FG_TRACK_RANGES_H

#include "base/array.h"

typedef struct {
    uintptr_t start, end;
} fg_range;

typedef struct {
    fg_range range;
    unsigned tag;
} fg_tagged_range;

typedef FG_ARRAY(fg_tagged_range) fg_ranges; // in order

// The position of the first range that ends after `address`.
size_t fg_ranges_search(const fg_ranges *ranges, uintptr_t address);

// Replaces what is in `range` with one range, or for tag 0 with nothing.
void fg_ranges_set(fg_ranges *ranges, fg_range range, unsigned tag);

#endif
