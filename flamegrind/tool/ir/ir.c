#include "tool/ir/ir.h"

#include "tool/state.h"

IRExpr *fg_ir_word(HWord value)
{
    return mkIRExpr_HWord(value);
}

IRExpr *fg_ir_address(const void *pointer)
{
    return mkIRExpr_HWord((HWord)pointer);
}

IRExpr *fg_ir_u64(uint64_t value)
{
    return IRExpr_Const(IRConst_U64(value));
}

Addr fg_ir_constant(const IRConst *word)
{
    return word->tag == Ico_U64 ? (Addr)word->Ico.U64 : word->Ico.U32;
}

IRExpr *fg_ir_assign(IRSB *ir, IRExpr *expression)
{
    IRTemp temporary = newIRTemp(ir->tyenv, typeOfIRExpr(ir->tyenv, expression));
    addStmtToIRSB(ir, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

// Each family has its 8, 16, 32 and 64-bit members in that order.
IRExpr *fg_ir_apply(IRSB *ir, IROp operation, IRExpr *a, IRExpr *b)
{
    IROp member = operation + (typeOfIRExpr(ir->tyenv, a) - Ity_I8);
    return fg_ir_assign(ir, IRExpr_Binop(member, a, b));
}

IRExpr *fg_ir_offset(IRSB *ir, IRExpr *word, Word offset)
{
    return offset ? fg_ir_apply(ir, Iop_Add8, word, fg_ir_word(offset)) : word;
}

IRExpr *fg_ir_to_u64(IRSB *ir, IRExpr *word)
{
    return sizeof(HWord) == 8 ? word : fg_ir_assign(ir, IRExpr_Unop(Iop_32Uto64, word));
}

IRExpr *fg_ir_to_word(IRSB *ir, IRExpr *u64)
{
    return sizeof(HWord) == 8 ? u64 : fg_ir_assign(ir, IRExpr_Unop(Iop_64to32, u64));
}

IRExpr *fg_ir_one_if(IRSB *ir, IRExpr *condition)
{
    return fg_ir_assign(ir, IRExpr_Unop(sizeof(HWord) == 8 ? Iop_1Uto64 : Iop_1Uto32, condition));
}

IRExpr *fg_ir_at_least(IRSB *ir, IRExpr *a, IRExpr *b)
{
    return fg_ir_assign(ir, IRExpr_Binop(sizeof(HWord) == 8 ? Iop_CmpLE64U : Iop_CmpLE32U, b, a));
}

IRExpr *fg_ir_get(IRSB *ir, IRType type, Int guest_offset)
{
    return fg_ir_assign(ir, IRExpr_Get(guest_offset, type));
}

void fg_ir_put(IRSB *ir, Int guest_offset, IRExpr *value)
{
    addStmtToIRSB(ir, IRStmt_Put(guest_offset, value));
}

IRExpr *fg_ir_load(IRSB *ir, IRType type, IRExpr *base, Word offset)
{
    return fg_ir_assign(ir, IRExpr_Load(Iend_LE, type, fg_ir_offset(ir, base, offset)));
}

void fg_ir_store(IRSB *ir, IRExpr *base, Word offset, IRExpr *value)
{
    addStmtToIRSB(ir, IRStmt_Store(Iend_LE, fg_ir_offset(ir, base, offset), value));
}

void fg_ir_increase(IRSB *ir, IRExpr *base, Word offset, IRExpr *amount)
{
    IRExpr *sum = fg_ir_apply(ir, Iop_Add8, fg_ir_load(ir, Ity_I64, base, offset), amount);
    fg_ir_store(ir, base, offset, sum);
}

void fg_ir_call(IRSB *ir, IRExpr *guard, const char *name, void *helper, IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, helper, shallowCopyIRExprVec(arguments));
    if (guard)
        call->guard = guard;
    call->nFxState = 1;
    fg_fill(call->fxState, 0, sizeof call->fxState);
    call->fxState[0].fx = Ifx_Modify;
    call->fxState[0].offset = FG_CURSOR_OFFSET(clock);
    call->fxState[0].size = sizeof(fg_cursor);
    addStmtToIRSB(ir, IRStmt_Dirty(call));
}
