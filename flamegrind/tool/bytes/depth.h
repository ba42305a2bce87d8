// Keeps each thread's frames as they were when its stack was deepest.
#ifndef FG_TOOL_DEPTH_H
#define FG_TOOL_DEPTH_H

#include "tool/options.h"

extern const fg_hooks fg_depth_hooks;

// Emits what must follow statement `index` of `in`. With the count of statements, it is what must
// follow the push of the frame for the block's final call. `has_replaced_sp` says that the block
// has replaced the stack pointer, and has not told the tracker yet.
void fg_depth_statement(IRSB *out, const IRSB *in, Int index, bool has_replaced_sp);

#endif
