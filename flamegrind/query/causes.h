// Which functions and stacks answer for the change between two profiles.
#ifndef FG_QUERY_CAUSES_H
#define FG_QUERY_CAUSES_H

#include "query/diff.h"
#include "query/groups.h"

enum { FG_BEFORE, FG_AFTER, FG_SIDES };

// One amount on both sides, by function or by context.
typedef struct {
    uint64_t *on[FG_SIDES];
} fg_pairs;

// A new array of how far the two sides are apart. With `only_growth` a fall has no size.
uint64_t *fg_pairs_distances(fg_pairs pairs, size_t count, bool only_growth);
void fg_pairs_release(fg_pairs *pairs);

// What is known of a diff's functions, whatever the metric.
typedef struct {
    const fg_diff *diff;
    fg_groups functions;
    uint8_t *sides;        // by function, as in the diff
    bool *is_inlined;      // likewise
    fg_context_id *owners; // by context
    fg_pairs calls;        // by function; NULL if not known
} fg_changes;

fg_changes fg_changes_create(const fg_diff *diff, const fg_closeness *closeness);
void fg_changes_release(fg_changes *changes);

// Each cost is charged to its stack's owner, as for a hot spot, but not to a line, since lines move
// between builds. So the changes of all owners add up to the whole change.
typedef struct {
    fg_pairs by_context, by_function;
    uint64_t *context_sizes, *function_sizes; // how large each change is
} fg_causes;

// `scope`, by context, may be NULL for all.
fg_causes fg_causes_find(const fg_changes *changes, const fg_metric *metric, const bool *scope,
                         bool only_growth);
fg_causes fg_causes_between(const fg_changes *changes, const fg_column sides[FG_SIDES],
                            const bool *scope, bool only_growth);
void fg_causes_release(fg_causes *causes);

// A new array, by function: the context that does most for the function's change.
fg_context_id *fg_causes_main_stacks(const fg_changes *changes, const fg_causes *causes);

#endif
