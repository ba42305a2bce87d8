#include "tool/ir/jumps.h"

#include "tool/ir/ir.h"
#include "tool/ir/segments.h"

// Whether all that follows a statement is the block's jump to a known address.
static bool is_followed_by_jump(const IRSB *in, Int index)
{
    while (++index < in->stmts_used) {
        const IRStmt *next = in->stmts[index];
        if (next->tag != Ist_NoOp && (next->tag != Ist_Put || next->Ist.Put.offset != in->offsIP))
            return false;
    }
    return in->jumpkind == Ijk_Boring && in->next->tag == Iex_Const;
}

IRStmt *fg_jumps_straighten(IRSB *out, const IRSB *in, Int index, Addr straight_on)
{
    IRStmt *exit = in->stmts[index];
    if (fg_ir_constant(exit->Ist.Exit.dst) != straight_on || !is_followed_by_jump(in, index))
        return exit;
    out->next = fg_ir_word(straight_on);
    return IRStmt_Exit(fg_ir_assign(out, IRExpr_Unop(Iop_Not1, exit->Ist.Exit.guard)), Ijk_Boring,
                       in->next->Iex.Const.con, in->offsIP);
}

void fg_jumps_count_fall(IRSB *out, fg_place jump, IRExpr *guard)
{
    jump.traits &= FG_PLACE_SELECTED; // they are not kept by stack
    fg_segments_count_alone(out, jump, FG_SHARE_OF_FALLS, guard);
}
