// Finds the runtimes of languages in the program, and lets them add to its code.
#ifndef FG_TOOL_RUNTIMES_RUNTIMES_H
#define FG_TOOL_RUNTIMES_RUNTIMES_H

#include "tool/runtimes/runtime.h"

extern const fg_hooks fg_runtimes_hooks;

// Translation has come to `address`, in another routine than before. Returns the set of runtimes
// that are to see its statements.
unsigned fg_runtimes_begin(IRSB *ir, const fg_routine *routine, Addr address);

void fg_runtimes_instrument(unsigned set, const fg_runtime_site *site);

bool fg_runtimes_switches_stacks(unsigned set, const fg_routine *routine);

void fg_runtimes_after_system_call(void);

#endif
