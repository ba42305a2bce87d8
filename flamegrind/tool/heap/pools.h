// The client requests of valgrind.h by which a program announces its own allocator's blocks.
#ifndef FG_TOOL_POOLS_H
#define FG_TOOL_POOLS_H

#include "tool/compat.h"

// Pools are numbered from `first_owner`.
void fg_pools_init(uint32_t first_owner);

// Handles a request, if it is one of these.
bool fg_pools_request(ThreadId tid, const UWord *arguments, UWord *result);

#endif
