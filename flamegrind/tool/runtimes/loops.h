// Finds an interpreter's loop in a build that gives it no symbol. Only a few functions are large
// enough, and the arguments of their first call tell which it is.
#ifndef FG_TOOL_RUNTIMES_LOOPS_H
#define FG_TOOL_RUNTIMES_LOOPS_H

#include "tool/code/routines.h"

// Whether a routine is the loop, or may yet prove to be. `name` is its symbol, where there is one.
bool fg_loops_may_be(const fg_routine *routine, const char *name);

// For a helper at the start of such a routine, whose arguments have shown it to be the loop. False
// if its object has another.
bool fg_loops_confirm(Addr start);

// Some code has been unmapped.
void fg_loops_forget(void);

#endif
