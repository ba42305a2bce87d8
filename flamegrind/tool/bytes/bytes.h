// The options that watch each access to memory, --heap-use and --sharing. It hands them the
// accesses, and the lives of heap blocks.
#ifndef FG_TOOL_BYTES_H
#define FG_TOOL_BYTES_H

#include "tool/options.h"
#include "track/costs/costs.h"

extern const fg_hooks fg_bytes_hooks;

// Emits what must follow a statement, so that an access which faults is not counted.
void fg_bytes_statement(IRSB *ir, const IRStmt *statement, fg_place place);

void fg_bytes_unmap(Addr start, SizeT size);

#endif
