// Corrects the timeline of a profile from release 1.0.0, as far as its points allow.
#ifndef FG_READ_OLD_TIMELINE_H
#define FG_READ_OLD_TIMELINE_H

#include "profile/profile.h"

// Leaves any other profile as it is.
void fg_old_timeline_correct(fg_profile *profile);

#endif
