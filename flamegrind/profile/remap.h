// Gives a profile a new tree, and carries its values, timeline and chart over.
#ifndef FG_PROFILE_REMAP_H
#define FG_PROFILE_REMAP_H

#include "profile/profile.h"

typedef struct {
    fg_tree tree;
    fg_context_id *rows; // by old context: the new one that gets its values, or 0 to drop them
} fg_remap;

fg_remap fg_remap_start(const fg_profile *profile);

// Uses the remap up.
void fg_remap_apply(fg_remap *remap, fg_profile *profile);

// Removes the contexts that have no value in any metric, nor any descendant with one.
void fg_remap_drop_empty(fg_profile *profile);

#endif
