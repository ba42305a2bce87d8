// Finds the cache lines in which threads that can run at once use different bytes. A line is only
// judged when it is freed or a profile is due, so the order in which the threads ran plays no part.
#ifndef FG_TOOL_SHARING_H
#define FG_TOOL_SHARING_H

#include "tool/compat.h"
#include "track/export.h"

// Stands for the reads, or the writes, of one instruction.
uint32_t fg_sharing_site(fg_place place, bool is_write);

// By the running thread.
void fg_sharing_access(Addr address, UWord size, UWord site);

// Memory is about to be freed or unmapped.
void fg_sharing_forget(Addr address, size_t size);

void fg_sharing_measure(fg_export_extras *extras);
void fg_sharing_reset(void);

#endif
