// Moves the live bytes that suppressions match out of their classes, into the metric `suppressed`.
#ifndef FG_PROFILE_SUPPRESS_H
#define FG_PROFILE_SUPPRESS_H

#include "profile/profile.h"
#include "profile/suppressions.h"

// Until a profile has been named, this fact carries the text of the run's suppression files.
#define FG_FACT_SUPPRESSIONS "pending-suppressions"

// `is_used` may be NULL. It is set for each entry that matches, also if that is a stack which was
// suppressed before. A profile without the classes is left alone, which gives false.
bool fg_suppress_apply(const fg_suppressions *set, fg_profile *profile, bool *is_used);

// Applies what FG_FACT_SUPPRESSIONS holds, and removes that fact.
void fg_suppress_pending(fg_profile *profile);

#endif
