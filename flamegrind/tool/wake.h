// Gets the tool's attention when a socket has something to read, even if all of the program's
// threads are blocked in system calls, and without the program noticing.
#ifndef FG_TOOL_WAKE_H
#define FG_TOOL_WAKE_H

#include "tool/hooks.h"

extern const fg_hooks fg_wake_hooks;

// From now on `attend` is called after data arrives, with Valgrind's lock and outside generated
// code. Reading the socket no longer blocks. The program must have started.
void fg_wake_watch(Int socket, void (*attend)(void));

// Must be called before an exec, after which the signal would be fatal.
void fg_wake_unwatch(Int socket);

void fg_wake_after_system_call(ThreadId tid, UInt number, const UWord *arguments, SysRes result);

#endif
