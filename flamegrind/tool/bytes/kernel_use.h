// Counts the accesses that system calls make to the heap.
#ifndef FG_TOOL_KERNEL_USE_H
#define FG_TOOL_KERNEL_USE_H

#include "tool/compat.h"

// The others do nothing without it.
void fg_kernel_use_start(void);

// Before and after a system call. One that Valgrind restarts begins twice, and ends once.
void fg_kernel_use_begin(UInt number, const UWord *arguments);
void fg_kernel_use_end(ThreadId tid);

#endif
