// For a function that returns with another stack pointer than it was called with, or goes on
// calling from another stack.
#ifndef FG_TOOL_RUNTIMES_RETURN_SP_H
#define FG_TOOL_RUNTIMES_RETURN_SP_H

#include "tool/compat.h"

// How far above a new stack pointer a frame must be to outlast the calls made from there. The first
// call's push may already be in that pointer.
enum { FG_RETURN_SP_CLEARANCE = 2 * sizeof(Addr) };

// Emits code after which the running call is due to return with the present stack pointer plus
// `offset`.
void fg_return_sp_set(IRSB *ir, Word offset);

#endif
