// Generated code notes the accesses that may be in the heap, and they are counted in batches. A
// call for each takes twice as long.
#ifndef FG_TOOL_ACCESS_LOG_H
#define FG_TOOL_ACCESS_LOG_H

#include "tool/compat.h"

// A block may note this many.
enum { FG_MOST_LOGGED_IN_A_BLOCK = 512 };

void fg_access_log_emit(IRSB *ir, IRExpr *address, unsigned size, bool is_write);

// Counts what has been noted. It must be called before the heap's blocks change, and before a
// thread enters or leaves an allocator or stops running.
void fg_access_log_drain(void);

#endif
