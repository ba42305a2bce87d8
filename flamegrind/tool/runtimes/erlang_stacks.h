// Gives each Erlang process one shadow stack, wherever the collector moves its real one.
#ifndef FG_TOOL_RUNTIMES_ERLANG_STACKS_H
#define FG_TOOL_RUNTIMES_ERLANG_STACKS_H

#include "tool/compat.h"

// These are helpers. `process` is the address of the running process's record.

// Generated code has replaced the stack pointer.
void fg_erlang_stacks_switch(Addr sp, Addr process);

// The scheduler's code is running. Unless it has taken up a process, that is the thread's own work.
void fg_erlang_stacks_schedule(Addr sp);

// Whether a process was not laid out as expected, so that its callers may be wrong.
bool fg_erlang_stacks_has_failed(void);

#endif
