// Puts a frame for the allocated type on top of each heap stack.
#ifndef FG_TRANSFORM_TYPE_FRAMES_H
#define FG_TRANSFORM_TYPE_FRAMES_H

#include "profile/profile.h"

// Only the heap's metrics move to the new frames. A stack that has one already stays as it is.
void fg_type_frames_add(fg_profile *profile);

#endif
