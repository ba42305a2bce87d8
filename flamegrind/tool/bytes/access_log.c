#include "tool/bytes/access_log.h"

#include "tool/bytes/shadow.h"
#include "tool/bytes/use.h"
#include "tool/ir/ir.h"
#include "tool/ir/statements.h"

enum { BATCH = 512 };

static fg_access entries[BATCH + FG_MOST_LOGGED_IN_A_BLOCK];
static fg_access *next = entries;

void fg_access_log_drain(void)
{
    FG_ASSERT(next <= entries + FG_COUNT_OF(entries));
    if (next != entries)
        fg_use_count(entries, (size_t)(next - entries));
    next = entries;
}

static bool stores_next(const IRStmt *statement)
{
    const IRExpr *address = statement->tag == Ist_Store ? statement->Ist.Store.addr : NULL;
    return address && address->tag == Iex_Const &&
           fg_ir_constant(address->Iex.Const.con) == (Addr)&next;
}

// A block makes room once. After that it knows `next`, unless it has called a helper since.
static IRExpr *find_next(IRSB *ir)
{
    bool has_called = false;
    for (Int i = ir->stmts_used; i--;) {
        if (stores_next(ir->stmts[i]))
            return has_called ? fg_ir_load(ir, FG_WORD, fg_ir_address(&next), 0)
                              : ir->stmts[i]->Ist.Store.data;
        has_called |= ir->stmts[i]->tag == Ist_Dirty;
    }
    IRExpr *is_full = fg_ir_at_least(ir, fg_ir_load(ir, FG_WORD, fg_ir_address(&next), 0),
                                     fg_ir_address(entries + BATCH));
    fg_ir_call(ir, is_full, "fg_access_log_drain", (void *)fg_access_log_drain, (IRExpr *[]){NULL});
    return fg_ir_load(ir, FG_WORD, fg_ir_address(&next), 0);
}

// fg_shadow_hints[fg_shadow_hint(address)]
static IRExpr *hint_for(IRSB *ir, IRExpr *address)
{
    IRExpr *chunk = fg_ir_apply(ir, Iop_Shr8, address, IRExpr_Const(IRConst_U8(FG_SHADOW_BITS)));
    IRExpr *row = fg_ir_apply(ir, Iop_And8, chunk, fg_ir_word(sizeof fg_shadow_hints - 1));
    IRExpr *hint = fg_ir_load(ir, Ity_I8, row, (Word)fg_shadow_hints);
    return fg_ir_assign(ir, IRExpr_Unop(sizeof(Addr) == 8 ? Iop_8Uto64 : Iop_8Uto32, hint));
}

// *next = (fg_access){address, size, is_write}; next += hint_for(address) != 0;
// A stack is seldom in the heap, so there it is: if (hint_for(address)) fg_use_access(...);
void fg_access_log_emit(IRSB *ir, IRExpr *address, unsigned size, bool is_write)
{
    _Static_assert(FG_SHADOW_HINT == sizeof(fg_access), "a hint is added as it is");
    const IRExpr *base = address;
    for (Word offset = 1; offset;)
        base = fg_statements_base(ir, ir->stmts_used, (IRExpr *)base, &offset);
    if (fg_statements_is_sp(ir, ir->stmts_used, base)) {
        FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, hint_for(ir, address), fg_ir_word(0)),
                   fg_use_access, address, fg_ir_word(size), fg_ir_word(is_write));
        return;
    }
    IRExpr *entry = find_next(ir);
    fg_ir_store(ir, entry, offsetof(fg_access, address), address);
    fg_ir_store(ir, entry, offsetof(fg_access, kind), fg_ir_word(fg_access_kind(size, is_write)));
    fg_ir_store(ir, fg_ir_address(&next), 0,
                fg_ir_apply(ir, Iop_Add8, entry, hint_for(ir, address)));
}
