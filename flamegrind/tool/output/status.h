// The --status-file, through which "flamegrind run" follows all the processes of a run.
#ifndef FG_TOOL_STATUS_H
#define FG_TOOL_STATUS_H

#include "tool/hooks.h"

extern const fg_hooks fg_status_hooks;

// Appends lines of profile/run_files.h, and releases them. The companion does so if there is one.
void fg_status_append(fg_chars *lines);

#endif
