// What a hot spot is: a line of the user's code, together with the library code that it calls.
// Every cost is in exactly one, so hot spots add up to the whole.
//
// In main;parse;qsort;memcpy the cost of memcpy belongs to its owner, parse (see owner.h), and
// there to the line that calls qsort. The cost of parse itself is spread over its own lines. What
// has no line makes one hot spot for the owner's own code and one for each function that it calls.
//
// The page must work this out again when its reader sets filters, in viewer/hot_spots.js.
#ifndef FG_QUERY_HOT_SPOTS_H
#define FG_QUERY_HOT_SPOTS_H

#include "query/groups.h"

fg_groups fg_hot_spots_find(const fg_profile *profile, const fg_closeness *closeness);

// Line 0 is for cost that has no line. A call is on no line of the function that is called, so in
// that metric a function is at its own first line. `metric` may be NULL.
fg_location fg_hot_spots_place(const fg_profile *profile, const fg_metric *metric, fg_group spot);

// For a spot without a symbol: the nearest caller that has one, unless that is further from the
// user's code than the spot. Otherwise 0.
fg_function_id fg_hot_spots_named_caller(const fg_profile *profile, const fg_closeness *closeness,
                                         fg_group spot);

// A new array, by file: the cost of the hot spots in it.
uint64_t *fg_hot_spots_by_file(const fg_groups *spots, const fg_metric *metric);

#endif
