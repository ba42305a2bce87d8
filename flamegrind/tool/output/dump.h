// Writes the profile and the folded files, and tells the user about them.
#ifndef FG_TOOL_DUMP_H
#define FG_TOOL_DUMP_H

#include "profile/run_files.h"
#include "tool/hooks.h"

extern const fg_hooks fg_dump_hooks;

// As the process ends, or is about to be replaced by an exec.
void fg_dump_final(fg_occasion occasion);

// Replaces the profile that --snapshot-every keeps.
void fg_dump_latest(void);

// Writes the next snapshot, whose name may be NULL. Returns its path, or NULL if that failed.
const char *fg_dump_snapshot(const char *name);

// Forgets all that has been counted.
void fg_dump_reset(void);

#endif
