// What a statement reads or writes in memory.
#ifndef FG_TOOL_MEMORY_ACCESS_H
#define FG_TOOL_MEMORY_ACCESS_H

#include "profile/metrics.h"
#include "tool/compat.h"

typedef struct {
    fg_known_metric metric; // FG_READS or FG_WRITES
    IRExpr *address;
    unsigned size;
    IRExpr *guard; // NULL if it always happens
} fg_memory_access;

// Its size is 0 if there is none. One that does both is a read.
fg_memory_access fg_memory_access_of(const IRSB *ir, const IRStmt *statement);

// Whether that read also writes.
bool fg_memory_access_modifies(const IRStmt *statement);

#endif
