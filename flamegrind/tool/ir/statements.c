#include "tool/ir/statements.h"

#include "tool/arch.h"

bool fg_statements_touches_memory(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        return statement->Ist.WrTmp.data->tag == Iex_Load;
    case Ist_Dirty:
        return statement->Ist.Dirty.details->mFx != Ifx_None;
    case Ist_Store:
    case Ist_StoreG:
    case Ist_LoadG:
    case Ist_CAS:
    case Ist_LLSC:
        return true;
    default:
        return false;
    }
}

bool fg_statements_divides(const IRStmt *statement)
{
    if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.data->tag != Iex_Binop)
        return false;
    IROp operation = statement->Ist.WrTmp.data->Iex.Binop.op;
    return operation == Iop_DivModU64to32 || operation == Iop_DivModS64to32 ||
           operation == Iop_DivModU128to64 || operation == Iop_DivModS128to64;
}

bool fg_statements_is_fault_exit(const IRStmt *statement)
{
    switch (statement->tag == Ist_Exit ? statement->Ist.Exit.jk : Ijk_Boring) {
    case Ijk_SigILL:
    case Ijk_SigSEGV:
    case Ijk_SigBUS:
    case Ijk_SigFPE:
    case Ijk_SigFPE_IntDiv:
    case Ijk_SigFPE_IntOvf:
    case Ijk_MapFail:
        return true;
    default:
        return false;
    }
}

// The operand that a new stack pointer is only an adjustment of, or NULL. An unwinder adds a
// variable to it; alloca subtracts one.
static const IRExpr *adjusted_operand(const IRExpr *value)
{
    if (value->tag != Iex_Binop)
        return NULL;
    switch (value->Iex.Binop.op) {
    case Iop_Add32:
    case Iop_Add64:
        return value->Iex.Binop.arg2->tag == Iex_Const ? value->Iex.Binop.arg1 : NULL;
    case Iop_Sub32:
    case Iop_Sub64:
    case Iop_And32:
    case Iop_And64:
        return value->Iex.Binop.arg1;
    default:
        return NULL;
    }
}

bool fg_statements_replaces_sp(const IRSB *block, Int index)
{
    const Int sp = offsetof(VexGuestArchState, FG_SP), fp = offsetof(VexGuestArchState, FG_FP);
    const IRExpr *value = block->stmts[index]->Ist.Put.data;
    while (value && value->tag == Iex_RdTmp && index--) {
        const IRStmt *statement = block->stmts[index];
        IRTemp temporary = value->Iex.RdTmp.tmp;
        if (statement->tag == Ist_Put && statement->Ist.Put.offset == sp &&
            eqIRAtom(statement->Ist.Put.data, value))
            return false;
        if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.tmp != temporary)
            continue;
        value = statement->Ist.WrTmp.data;
        if (value->tag == Iex_Get)
            return value->Iex.Get.offset != sp && value->Iex.Get.offset != fp;
        if (value->tag != Iex_RdTmp)
            value = adjusted_operand(value);
    }
    return true;
}

const IRExpr *fg_statements_definition(const IRSB *block, Int index, const IRExpr *atom)
{
    while (atom->tag == Iex_RdTmp && index--) {
        const IRStmt *statement = block->stmts[index];
        if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.tmp == atom->Iex.RdTmp.tmp)
            atom = statement->Ist.WrTmp.data;
    }
    return atom;
}

IRExpr *fg_statements_base(const IRSB *block, Int index, IRExpr *address, Word *offset)
{
    const IRExpr *sum = fg_statements_definition(block, index, address);
    bool has_offset = sum->tag == Iex_Binop && sum->Iex.Binop.op == Iop_Add64 &&
                      sum->Iex.Binop.arg2->tag == Iex_Const;
    *offset = has_offset ? (Word)sum->Iex.Binop.arg2->Iex.Const.con->Ico.U64 : 0;
    return has_offset ? sum->Iex.Binop.arg1 : address;
}

bool fg_statements_is_sp(const IRSB *block, Int index, const IRExpr *atom)
{
    const IRExpr *value = fg_statements_definition(block, index, atom);
    return value->tag == Iex_Get && value->Iex.Get.offset == offsetof(VexGuestArchState, FG_SP);
}

bool fg_statements_is_last_instruction(const IRSB *block, Int index)
{
    while (++index < block->stmts_used)
        if (block->stmts[index]->tag == Ist_IMark)
            return false;
    return true;
}
