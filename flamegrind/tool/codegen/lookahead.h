// Reads the guest's code at a jump's target, to find whether the flags matter there.
#ifndef FG_TOOL_CODEGEN_LOOKAHEAD_H
#define FG_TOOL_CODEGEN_LOOKAHEAD_H

#include "tool/compat.h"

// Code that an answer relies on is added to the block's extents, so that the block is discarded
// with it. With NULL, there is no looking ahead.
void fg_lookahead_begin_block(VexGuestExtents *extents);

// Whether the code at `target` is sure to set all the flags before it reads any.
bool fg_lookahead_ignores_flags(Addr target);

#endif
