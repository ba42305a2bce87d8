// Hot spots for the heap that point past a program's own wrappers, such as xmalloc.
#ifndef FG_QUERY_THIN_WRAPPERS_H
#define FG_QUERY_THIN_WRAPPERS_H

#include "query/groups.h"

// As fg_hot_spots_find. But while the functions that allocate most are all thin wrappers, those
// count as library code, so their callers get the rows.
fg_groups fg_thin_wrappers_find_spots(const fg_profile *profile, const fg_closeness *closeness);

#endif
