// The last step before a profile is written, once its frames have what names they will get.
#ifndef FG_PROFILE_REVIEW_H
#define FG_PROFILE_REVIEW_H

#include "profile/profile.h"

// Warnings about names have these words, by which they are known when the profile is named again.
#define FG_NAMES_FROM_SYMBOLS "Frames are named from symbols alone"
#define FG_NAMES_DEBUG_INFO "The debug info of "

// Applies --alloc-fn, and warns of code with no name and of allocators that could not be observed.
void fg_review_profile(fg_profile *profile);

// Removes the warnings that better names may put an end to.
void fg_review_withdraw(fg_profile *profile);

#endif
