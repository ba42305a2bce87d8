// Says which of many ranges of addresses holds an address. Where they overlap, the one that was
// added last does, so adding scopes from the outermost in gives the innermost.
//
// Adding [0,10) as 1 and [4,6) as 2 cuts the addresses at 0, 4, 6 and 10, and paints the pieces
// 1, 2 and 1. All zeros is an empty set.
#ifndef FG_SYMBOLIZE_INTERVALS_H
#define FG_SYMBOLIZE_INTERVALS_H

#include "base/array.h"

typedef struct {
    uint64_t start, end;
    uint32_t value;
} fg_interval;

typedef struct {
    FG_ARRAY(fg_interval) added; // until the first search
    FG_ARRAY(uint64_t) cuts;
    fg_ids values; // from each cut to the next
} fg_intervals;

// The value is not 0. Nothing can be added after the first search.
void fg_intervals_add(fg_intervals *intervals, uint64_t start, uint64_t end, uint32_t value);

// The value at an address, or 0. Lowers `*end` to where the value may change.
uint32_t fg_intervals_find(fg_intervals *intervals, uint64_t address, uint64_t *end);

void fg_intervals_release(fg_intervals *intervals);

#endif
