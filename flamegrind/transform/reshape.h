// The filters that keep every stack's cost but change its frames.
#ifndef FG_TRANSFORM_RESHAPE_H
#define FG_TRANSFORM_RESHAPE_H

#include "profile/profile.h"

// a;b;a;c becomes a;c.
void fg_reshape_collapse_recursion(fg_profile *profile);

// main;parse becomes main (demo.c:12);parse. A frame's own cost stays under its plain name.
void fg_reshape_split_by_line(fg_profile *profile);

#endif
