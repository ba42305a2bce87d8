// Simulated caches and branch prediction.
#ifndef FG_TOOL_SIMULATE_H
#define FG_TOOL_SIMULATE_H

#include "tool/options.h"
#include "track/export.h"

extern const fg_hooks fg_simulate_hooks;

bool fg_simulate_is_on(void);

// Called before statement `index` of `in` is copied to `out`, and with the count of statements for
// the block's final jump. `place` is the instruction's. A segment ends after this, not before.
void fg_simulate_statement(IRSB *out, const IRSB *in, Int index, fg_place place);

#endif
