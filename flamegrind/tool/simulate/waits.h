// Counts system calls, and the time spent in them.
#ifndef FG_TOOL_WAITS_H
#define FG_TOOL_WAITS_H

#include "tool/options.h"
#include "track/export.h"

extern const fg_hooks fg_waits_hooks;

void fg_waits_begin(ThreadId tid, UInt number);

// The thread's call is over, if it was making one. Valgrind gives no notice of that when a call is
// left for a signal handler and restarted later, or when the thread is killed.
void fg_waits_end(ThreadId tid);

// The time since the thread's call began went to Valgrind's work or ours, and is no wait.
void fg_waits_excuse(ThreadId tid);

// Charges the calls that are still under way with their time so far. Must also follow a change
// in what is collected.
void fg_waits_flush(void);

#endif
