// Lets a function be compared between two builds of which only one inlines it. Debug information
// calls the inlined copy `validate`, and the symbol table the other `shop::validate(Order const&)`.
#ifndef FG_TRANSFORM_INLINING_H
#define FG_TRANSFORM_INLINING_H

#include "profile/profile.h"

// Gives an inlined frame the full name of the one function of its name and source file that its
// caller calls, where the two profiles differ in that. They must share their symbols.
void fg_inlining_match(fg_profile *before, fg_profile *after);

#endif
