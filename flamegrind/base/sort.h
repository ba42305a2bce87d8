// A stable sort of ids, in an order that the caller's data defines.
#ifndef FG_BASE_SORT_H
#define FG_BASE_SORT_H

#include "base/host.h"

// Negative if `a` goes first, positive if `b` does, zero to keep their order.
typedef int fg_sort_order(const void *data, uint32_t a, uint32_t b);

void fg_sort_ids(uint32_t *ids, size_t count, fg_sort_order *order, const void *data);

#define FG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
