// Puts rows in order of their values.
#ifndef FG_QUERY_RANK_H
#define FG_QUERY_RANK_H

#include "base/array.h"

// Sets `ids` to the `top` ids with the highest values, or to all if `top` is 0, but never to id 0
// or one whose value is 0. Returns how many more there are.
size_t fg_rank_highest(const uint64_t *values, size_t count, size_t top, fg_ids *ids);

#endif
