// Feeds a block's instruction fetches, reads and writes to the simulated caches.
#ifndef FG_TOOL_ACCESSES_H
#define FG_TOOL_ACCESSES_H

#include "tool/compat.h"
#include "track/costs/costs.h"
#include "track/simulate/cache.h"

typedef enum { FG_CACHE_I1, FG_CACHE_D1, FG_CACHE_LL, FG_CACHES } fg_cache_kind;

void fg_accesses_init(const fg_cache_geometry geometries[FG_CACHES]);

// Emits what must precede a statement. `place` is the instruction's.
void fg_accesses_statement(IRSB *ir, const IRStmt *statement, fg_place place);

// The same for the block's final jump.
void fg_accesses_end_block(IRSB *ir);

// Counts the reads and writes of an instruction that ran in a segment which a fault cut short.
void fg_accesses_make_up(fg_node *context, fg_place place, Addr instruction);

#endif
