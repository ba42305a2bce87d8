// Warns when the program uses much memory that it mapped outside any allocator that is observed.
#ifndef FG_TOOL_UNEXPLAINED_H
#define FG_TOOL_UNEXPLAINED_H

#include "tool/heap/system_code.h"
#include "tool/hooks.h"

extern const fg_hooks fg_unexplained_hooks;

// For a new mapping that `thread` has made for that purpose.
void fg_unexplained_add(const fg_thread *thread, fg_range range, fg_purpose purpose);
void fg_unexplained_remove(fg_range range);

// Pools are often given back before the end, and must be measured while they are there.
void fg_unexplained_before_system_call(UInt number);

#endif
