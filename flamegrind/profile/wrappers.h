// Applies --alloc-fn to a profile whose frames have their names. It goes by frames, so inlined and
// cloned functions count too.
#ifndef FG_PROFILE_WRAPPERS_H
#define FG_PROFILE_WRAPPERS_H

#include "profile/profile.h"

// The facts that hold its patterns, one to a line.
#define FG_FACT_WRAPPERS "alloc-wrappers"    // functions that only wrap an allocator
#define FG_FACT_ALLOCATORS "alloc-functions" // functions whose arguments were read

// Makes the outermost wrapper the leaf of each heap stack. Warns of patterns that matched nothing,
// and of calls that could not be followed.
void fg_wrappers_apply(fg_profile *profile);

#endif
