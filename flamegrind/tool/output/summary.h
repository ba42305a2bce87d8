// The lines that a run ends with.
#ifndef FG_TOOL_SUMMARY_H
#define FG_TOOL_SUMMARY_H

#include "profile/profile.h"

// The totals, the files and what to run next, unless under -q; and the warnings in any case.
// `path` is NULL if the profile could not be written.
void fg_summary_print(const fg_profile *profile, const fg_strings *written, const char *path);

void fg_summary_print_failure(const char *path, const char *reason);

#endif
