// The part of pairing for inlined frames that have a bare name, as they do in the profiles of
// release 4f44c85 and in other tools' folded files: `update` for `Physics::update()`.
//
// A bare name means different functions in different places, so each frame is looked up on its own,
// among the frames that its caller has in the other profile:
//
//     main;step;update  and  main;step;Physics::update            the first becomes the second
//     main;update       and  main;Physics::update, Audio::update  these two become the first
#ifndef FG_TRANSFORM_BARE_NAMES_H
#define FG_TRANSFORM_BARE_NAMES_H

#include "profile/profile.h"

// Where several functions have to become one, both profiles get a warning that says so.
void fg_bare_names_resolve(fg_profile *before, fg_profile *after, bool have_files);

#endif
