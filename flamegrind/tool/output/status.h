// The --status-file, through which "flamegrind run" follows all the processes of a run.
#ifndef FG_TOOL_STATUS_H
#define FG_TOOL_STATUS_H

#include "tool/hooks.h"

extern const fg_hooks fg_status_hooks;

// Appends "EVENT<TAB>DETAIL" as a line. In the detail, a line feed is \n and a backslash is
// doubled.
void fg_status_report(const char *event, const char *detail);

#endif
