// Observes the program's own allocator: its arguments at entry, and its result at return.
#ifndef FG_TOOL_HEAP_HOOKS_H
#define FG_TOOL_HEAP_HOOKS_H

#include "tool/heap/allocators.h"
#include "tool/options.h"
#include "track/export.h"

extern const fg_option fg_heap_hooks_options[];

// Once the tracker exists.
void fg_heap_hooks_init(void);

// The heap metrics that the options ask for.
fg_metric_set fg_heap_hooks_metrics(void);

// Emits the hook for an allocator's first instruction.
void fg_heap_hooks_entry(IRSB *ir, const fg_allocator *allocator);

// Called before a return that leaves `sp` is followed, if its frame is watched.
void fg_heap_hooks_return(fg_thread *thread, Addr sp);

// Emits the hook for the first instruction of exit.
void fg_heap_hooks_exit(IRSB *ir);

// A thread is ending, by itself or with the process.
void fg_heap_hooks_end_thread(ThreadId tid);

// The program has mapped or unmapped memory.
void fg_heap_hooks_map(Addr start, SizeT size);
void fg_heap_hooks_unmap(Addr start, SizeT size);

// Handles a client request, if it is about the heap.
bool fg_heap_hooks_request(ThreadId tid, const UWord *arguments, UWord *result);

// Called as the process's last thread ends, or before a snapshot or an exec, when registers and
// stacks are still there. Adds the profile's heap warnings and extras.
void fg_heap_hooks_finish(fg_profile *profile, fg_export_extras *extras);

#endif
