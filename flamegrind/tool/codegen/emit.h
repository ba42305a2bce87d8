// Emits a block: from its steps, or as a frame around the code that VEX makes for it.
#ifndef FG_TOOL_CODEGEN_EMIT_H
#define FG_TOOL_CODEGEN_EMIT_H

#include "tool/compat.h"

// `guest` is the address that other blocks jump to, which a redirection makes differ from that of
// the block's instructions.
void fg_emit_steps(Addr guest);

// Returns where VEX's code must go whenever it leaves. fg_emit_vex_code then supplies that code.
const void *fg_emit_vex_frame(Addr guest, IRJumpKind kind, Addr next_instruction);
void fg_emit_vex_code(const uint8_t *code, size_t size);

#endif
