// The tables of `diff` and `check`: what changed in one metric, and who is responsible.
#ifndef FG_REPORT_CHANGES_H
#define FG_REPORT_CHANGES_H

#include "query/diff.h"
#include "query/groups.h"
#include "report/document.h"

enum { FG_BEFORE, FG_AFTER, FG_SIDES };

// One amount on both sides, by function or by context.
typedef struct {
    uint64_t *on[FG_SIDES];
} fg_pairs;

typedef struct {
    const fg_document *document;
    const fg_diff *diff;
    fg_groups functions; // by name
    uint8_t *sides;      // by function, as in the diff
    bool *is_inlined;    // likewise
    fg_context_id *owners;
    fg_pairs calls; // by function; NULL if not known
} fg_changes;

// Each cost is charged to its stack's owner: the deepest function of the user's, where there is
// one. So the changes of all owners add up to the whole change.
typedef struct {
    fg_pairs by_context, by_function;
    uint64_t *context_sizes, *function_sizes; // how large each change is
} fg_causes;

fg_changes fg_changes_create(const fg_document *document, const fg_diff *diff);
void fg_changes_release(fg_changes *changes);

// `scope`, by context, may be NULL for all. With `only_growth` a fall has no size.
fg_causes fg_changes_find_causes(const fg_changes *changes, const fg_metric *metric,
                                 const bool *scope, bool only_growth);
void fg_changes_release_causes(fg_causes *causes);

// A new array, by function: the context that does most for the function's change.
fg_context_id *fg_changes_main_stacks(const fg_changes *changes, const fg_causes *causes);

// The columns before, after, change and percentage. Their keys start with `prefix`.
void fg_changes_add_amounts(fg_row *row, const char *prefix, bool for_people,
                            const fg_metric *metric, uint64_t before, uint64_t after);

// The columns that name a function, with its calls and whether it is new or removed.
void fg_changes_add_function(const fg_changes *changes, uint32_t function, fg_row *row);
void fg_changes_add_stack(const fg_changes *changes, fg_context_id context, fg_row *row);

// A new array of how far the two sides are apart.
uint64_t *fg_changes_sizes(fg_pairs pairs, size_t count, bool only_growth);
void fg_changes_release_pairs(fg_pairs *pairs);

// The title, the names of both files, and the warnings.
void fg_changes_write_title(fg_document *document, const char *title, const char *const *names);

#endif
