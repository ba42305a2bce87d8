// Sorts a profile's contexts into the rows of a table, and adds up their values.
#ifndef FG_QUERY_GROUPS_H
#define FG_QUERY_GROUPS_H

#include "profile/walk.h"
#include "query/owner.h"

typedef enum {
    FG_BY_FUNCTION, // as in profile/sameness.h
    FG_BY_STACK,    // as in folded text, whatever lines the calls were on
    FG_BY_EDGE,
    FG_BY_OBJECT,
    FG_BY_FILE,
    FG_BY_LINE,     // not for fg_groups_create: see lines.h
    FG_BY_HOT_SPOT, // nor is this: see hot_spots.h
    FG_BY_TYPE,     // nor this: see profile/details.h
    FG_GROUPINGS
} fg_grouping;

typedef struct {
    fg_function_id function;
    fg_function_id other;    // an edge's caller, or what a hot spot calls if it has no line to show
    fg_location_id location; // only for a hot spot, and 0 if only its function is known
    fg_context_id context;   // one of the group's
    bool has_all_lines;      // a hot spot that is a whole function, since it cannot be split
} fg_group;

typedef struct {
    const fg_profile *profile;
    FG_ARRAY(fg_group) rows; // row 0 is for the contexts that belong to none
    uint32_t *of_context;
    uint32_t *of_line, *of_lineless; // hot spots, by row of `lines`: the line's and its function's
    bool *is_outermost;              // by context; made when first needed
} fg_groups;

fg_groups fg_groups_create(const fg_profile *profile, fg_grouping by);
void fg_groups_release(fg_groups *groups);

// For other ways to group: no rows yet, and the row for a key, which `ids` remembers.
fg_groups fg_groups_start(const fg_profile *profile);
uint32_t fg_groups_intern(fg_groups *groups, fg_map *ids, uint64_t key, fg_group group);

// New arrays, by group. A total counts recursion once. `metric` may be NULL, which gives zeros.
uint64_t *fg_groups_self(const fg_groups *groups, const fg_metric *metric);
uint64_t *fg_groups_total(fg_groups *groups, const fg_metric *metric);

// Makes each group's `context` the one with the highest value.
void fg_groups_choose_contexts(fg_groups *groups, const fg_column *values);

// Clears the `ranks` of wrappers such as start_thread, which hand nearly all of their `totals` to
// one callee, if more than `top` groups have a rank. It keeps functions that the user can look up
// in their source, and those that call into a library. Returns how many it cleared.
size_t fg_groups_drop_wrappers(const fg_groups *groups, const fg_closeness *closeness,
                               const uint64_t *totals, size_t top, uint64_t *ranks);

#endif
