// Follows Valgrind's threads: their start and end, their turns in generated code, and their
// signals.
#ifndef FG_TOOL_THREADS_H
#define FG_TOOL_THREADS_H

#include "tool/hooks.h"
#include "track/flow.h"

extern const fg_hooks fg_threads_hooks;

// The thread, with its stack up to date, or NULL if there is none. Not for use by helpers.
fg_thread *fg_threads_find(ThreadId tid);

// What the thread is called now, as in "[thread 2 worker]".
fg_string_id fg_threads_name(ThreadId tid);

// Sets what is to be called as the process's last thread ends.
void fg_threads_at_last_exit(void (*callback)(void));

// The thread is making a system call, so it did not stop for a fault.
void fg_threads_note_system_call(ThreadId tid);

#endif
