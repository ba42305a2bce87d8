// Finds the roots of the leak search: all that the program can reach without the heap.
#ifndef FG_TOOL_ROOTS_H
#define FG_TOOL_ROOTS_H

#include "tool/compat.h"
#include "track/export.h"

// The running thread has entered exit.
void fg_roots_note_exit(void);

// A thread is ending, by itself or with the process.
void fg_roots_end_thread(ThreadId tid);

// Adds `leaked` and the four classes.
void fg_roots_search(fg_export_extras *extras);

#endif
