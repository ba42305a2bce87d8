// Jumps between blocks. One whose target has no code yet goes to a stub, which aims it at the
// target the first time that it is taken.
#ifndef FG_TOOL_CODEGEN_LINKS_H
#define FG_TOOL_CODEGEN_LINKS_H

#include "tool/codegen/asm.h"

// Emits the shared stub.
void fg_links_init(void);

// Adds the block to the cache. Its code can start in place of the last jump to it.
void fg_links_begin_block(Addr guest);
void fg_links_end_block(void);

// The condition can be FG_ALWAYS.
void fg_links_jump(unsigned condition, Addr target);

// The block's last transfer, to an immediate target or one in RAX. A call expects to come back to
// `next_instruction`.
void fg_links_finish(IRJumpKind kind, fg_operand target, Addr next_instruction);

// Whatever still jumps to the block will look its address up again.
void fg_links_discard(Addr guest);
void fg_links_forget_all(void);

#endif
