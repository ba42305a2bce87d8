// Finds which function of one build is which of another, and gives both the same rows. After that,
// profile/sameness.h holds for the two profiles together.
//
// Functions pair by their full names. Where a build has several of one name, such as a static
// `init` in a.c and another in b.c, the ends of their files' and objects' paths tell which is
// which. Namesakes that even those do not tell apart, as against a folded file, become one
// function.
#ifndef FG_TRANSFORM_PAIRING_H
#define FG_TRANSFORM_PAIRING_H

#include "profile/profile.h"

// The profiles must share their symbols. A pair keeps AFTER's file and line.
void fg_pairing_apply(fg_profile *before, fg_profile *after);

#endif
