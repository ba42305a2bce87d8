// Observes the program's own allocator: its arguments at entry, and its result at return.
#ifndef FG_TOOL_HEAP_HOOKS_H
#define FG_TOOL_HEAP_HOOKS_H

#include "tool/code/allocators.h"
#include "tool/options.h"
#include "track/export.h"

extern const fg_hooks fg_heap_hooks;

// Emits the hook for an allocator's first instruction.
void fg_heap_hooks_entry(IRSB *ir, const fg_allocator *allocator);

// Emits the hook for the first instruction of exit.
void fg_heap_hooks_exit(IRSB *ir);

#endif
