// Adds costs by stretch to a profile, so that equal stretches, costs and jumps have one row.
#ifndef FG_PROFILE_STRETCHES_H
#define FG_PROFILE_STRETCHES_H

#include "profile/profile.h"

// All zeros goes with a profile that has no stretches.
typedef struct {
    fg_index stretches, costs, jumps; // of rows, plus 1
} fg_stretch_index;

// The stretch's row, which is added if there is none.
uint32_t fg_stretches_intern(fg_stretch_index *index, fg_profile *profile, fg_stretch stretch);

void fg_stretches_add_cost(fg_stretch_index *index, fg_profile *profile, fg_stretch_cost cost);

void fg_stretches_add_jump(fg_stretch_index *index, fg_profile *profile, fg_jump jump);

void fg_stretches_release(fg_stretch_index *index);

#endif
