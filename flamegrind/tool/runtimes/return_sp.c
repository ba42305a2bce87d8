#include "tool/runtimes/return_sp.h"

#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/state.h"

// Labels have frames on top of their call's. The first frame is no call, but the stack's base.
static void set(Addr sp)
{
    fg_stack *stack = fg_state_read(fg_state_cursor())->stack;
    for (size_t depth = fg_stack_call_depth(stack); depth && depth < stack->frames.count; depth++) {
        fg_frame *frame = &stack->frames.items[depth];
        frame->sp = sp | (frame->sp & FG_FRAME_WATCHED);
    }
    fg_state_write(fg_state_cursor());
}

void fg_return_sp_set(IRSB *ir, Word offset)
{
    IRExpr *sp = fg_ir_get(ir, FG_WORD, offsetof(VexGuestArchState, FG_SP));
    FG_IR_CALL(ir, NULL, set, fg_ir_offset(ir, sp, offset));
}
