// The lines that a run ends with.
#ifndef FG_TOOL_SUMMARY_H
#define FG_TOOL_SUMMARY_H

#include "profile/profile.h"

// Prints nothing under -q.
void fg_summary_print_totals(const fg_profile *profile);

// The warnings and errors among the notes of profile/deliver.h and, unless under -q, the files and
// what to run next. `path` is NULL if the profile could not be written.
void fg_summary_print_notes(const fg_chars *notes, const char *path);

#endif
