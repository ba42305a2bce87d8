// One pass in place of VEX's optimiser, which takes ten. It flattens the decoder's trees, forwards
// registers and constants, and has VEX turn tests of known flags into comparisons. What is unused
// stays, since the generator drops that anyway.
#ifndef FG_TOOL_CODEGEN_FLATTEN_H
#define FG_TOOL_CODEGEN_FLATTEN_H

#include "tool/compat.h"

// Returns NULL, with the block as it was, if it has anything unusual.
IRSB *fg_flatten_block(IRSB *block, fg_vex_specialiser *specialise);

// Whether the flags must be recorded when this instruction of the latest block faults. A handler
// may let it run again, as in "cmp; mov (%rdi),%rax; jne", and the jump is then in another block,
// with no comparison to go by. For a block that was not flattened, any instruction may be such.
bool fg_flatten_needs_flags_at(Addr instruction);

#endif
