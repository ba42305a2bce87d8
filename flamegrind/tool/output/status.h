// The --status-file, through which "flamegrind run" follows all the processes of a run.
#ifndef FG_TOOL_STATUS_H
#define FG_TOOL_STATUS_H

#include "tool/compat.h"

// Refuses a file that cannot be appended to.
void fg_status_init(void);

// Appends "EVENT<TAB>DETAIL" as a line. In the detail, a line feed is \n and a backslash is
// doubled.
void fg_status_report(const char *event, const char *detail);

// Reports progress now and then. `blocks` is how many Valgrind has run.
void fg_status_progress(ULong blocks);

#endif
