// Adds to what the user must be told about a profile.
#ifndef FG_TOOL_WARNINGS_H
#define FG_TOOL_WARNINGS_H

#include "profile/profile.h"
#include "tool/compat.h"

void fg_warnings_add(fg_profile *profile, const char *format, ...) PRINTF_CHECK(2, 3);

#endif
