// The rows of --each: one for each outermost function or pushed frame that a pattern matches.
#ifndef FG_QUERY_EACH_H
#define FG_QUERY_EACH_H

#include "query/diff.h"
#include "query/groups.h"

// A row has all the contexts under its frames, so fg_groups_self gives its whole cost. It fails if
// nothing matches. Release `rows` either way.
bool fg_each_find(const fg_profile *profile, const char *pattern, fg_groups *rows,
                  fg_messages *messages);

// A new array, by row, of how often it was entered: 0 if that is not known. `calls` and
// `is_inlined`, which is a diff's, may be NULL.
uint64_t *fg_each_calls(const fg_groups *rows, const fg_metric *calls, const bool *is_inlined);

// A new array, by row, of the sides on which a diff has it.
uint8_t *fg_each_sides(const fg_groups *rows, const fg_diff *diff);

// The rows in the order of their names.
fg_ids fg_each_sorted(const fg_groups *rows);

static inline const char *fg_each_name(const fg_groups *rows, uint32_t row)
{
    return fg_symbols_name(rows->profile->symbols, rows->rows.items[row].function);
}

#endif
