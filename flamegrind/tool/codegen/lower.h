// Turns a block of flat, instrumented IR into steps.
#ifndef FG_TOOL_CODEGEN_LOWER_H
#define FG_TOOL_CODEGEN_LOWER_H

#include "tool/compat.h"

// Fills fg_steps. Returns false if the block has anything that the generator does not understand.
bool fg_lower_block(const IRSB *block);

#endif
