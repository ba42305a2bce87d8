// What the user must be told about a profile.
#ifndef FG_TOOL_WARNINGS_H
#define FG_TOOL_WARNINGS_H

#include "profile/profile.h"
#include "tool/compat.h"

void fg_warnings_add(fg_profile *profile, const char *format, ...) PRINTF_CHECK(2, 3);

// Adds those that follow from an exported profile: limits reached, and names or costs missing.
void fg_warnings_review(fg_profile *profile);

#endif
