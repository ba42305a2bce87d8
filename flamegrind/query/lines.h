// One metric's cost on each source line.
#ifndef FG_QUERY_LINES_H
#define FG_QUERY_LINES_H

#include "profile/profile.h"

// The arrays are by fg_location_id, whose row in the symbols gives the file and the line. Line 0 of
// a file has what its functions cost without a line, as in code that the compiler merged.
typedef struct {
    // The line's own instructions or misses; the allocations or calls that it made directly.
    uint64_t *self;
    // With everything that was inlined into the line or called from it, counted once. A recursion
    // is charged to the line that entered it, since recursive calls have no call site.
    uint64_t *inclusive;
    fg_function_id *functions; // one that has a cost there; for line 0, only if it is the only one
    size_t count;
    uint64_t total; // of the metric, with or without lines
} fg_line_costs;

// Fills in the costs of each metric. Those of a NULL one are empty.
void fg_lines_measure(const fg_profile *profile, const fg_metric *const *metrics, size_t count,
                      fg_line_costs *costs);
void fg_lines_release(fg_line_costs *costs);

// The locations that have a cost in any of `costs`, ordered by file id and then by line.
fg_ids fg_lines_in_order(const fg_symbols *symbols, const fg_line_costs *costs, size_t count);

#endif
