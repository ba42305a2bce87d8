#include "tool/simulate/branches.h"

#include "tool/ir/ir.h"
#include "tool/ir/segments.h"
#include "tool/simulate/tallies.h"
#include "tool/state.h"
#include "track/simulate/predictor.h"

#ifdef VGA_arm64
enum { INSTRUCTION_ALIGNMENT = 4 };
#else
enum { INSTRUCTION_ALIGNMENT = 1 };
#endif

static fg_predictor predictor;

// The instruction that is being translated.
static uintptr_t branch;
static Addr next_instruction;

// The outcome is in the history already.
static void train(uint8_t *counter, UWord site)
{
    if (fg_predictor_train(counter, predictor.history & 1))
        fg_tallies_add(fg_state_cursor()->context, site, FG_MISPREDICTS);
}

static void retarget(uintptr_t *guess, Addr target, UWord site)
{
    *guess = target;
    fg_tallies_add(fg_state_cursor()->context, site, FG_MISPREDICTS);
}

IRExpr *fg_branches_outcome(IRSB *ir, const IRStmt *exit, Addr straight_on)
{
    IRExpr *is_taken = fg_ir_one_if(ir, exit->Ist.Exit.guard);
    // VEX turns some conditions round, so that the exit is the way straight on.
    if (fg_ir_constant(exit->Ist.Exit.dst) == straight_on)
        is_taken = fg_ir_apply(ir, Iop_Xor8, is_taken, fg_ir_word(1));
    return is_taken;
}

// counter = &row[history]; history = (2 * history + is_taken) % HISTORIES;
// if (*counter != is_taken) train(counter, site);
static void predict_outcome(IRSB *ir, const IRStmt *exit, fg_place place)
{
    IRExpr *is_taken = fg_branches_outcome(ir, exit, next_instruction);
    IRExpr *history = fg_ir_load(ir, FG_WORD, fg_ir_address(&predictor.history), 0);
    IRExpr *counter = fg_ir_offset(ir, history, (Word)fg_predictor_row(&predictor, branch));
    history = fg_ir_apply(ir, Iop_Add8, fg_ir_apply(ir, Iop_Add8, history, history), is_taken);
    fg_ir_store(ir, fg_ir_address(&predictor.history), 0,
                fg_ir_apply(ir, Iop_And8, history, fg_ir_word(FG_PREDICTOR_HISTORIES - 1)));

    IROp widen = VG_WORDSIZE == 8 ? Iop_8Uto64 : Iop_8Uto32;
    IRExpr *guess = fg_ir_assign(ir, IRExpr_Unop(widen, fg_ir_load(ir, Ity_I8, counter, 0)));
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, guess, is_taken), train, counter,
               fg_ir_word(fg_tallies_site(place)));
}

// if (*guess != target) retarget(guess, target, site);
static void predict_target(IRSB *ir, fg_place place)
{
    IRExpr *guess = fg_ir_address(fg_predictor_target(&predictor, branch));
    IRExpr *is_wrong = fg_ir_apply(ir, Iop_CmpNE8, fg_ir_load(ir, FG_WORD, guess, 0), ir->next);
    FG_IR_CALL(ir, is_wrong, retarget, guess, ir->next, fg_ir_word(fg_tallies_site(place)));
}

void fg_branches_statement(IRSB *ir, const IRStmt *statement, fg_place place)
{
    if (statement->tag == Ist_IMark) {
        branch = statement->Ist.IMark.addr / INSTRUCTION_ALIGNMENT;
        next_instruction = statement->Ist.IMark.addr + statement->Ist.IMark.len;
    }
    if (statement->tag != Ist_Exit)
        return;
    IRJumpKind kind = statement->Ist.Exit.jk;
    if (kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret) {
        fg_segments_add(place, FG_BRANCHES, 1);
        predict_outcome(ir, statement, place);
    }
}

// Returns are taken to be predicted perfectly, and are not counted.
void fg_branches_end_block(IRSB *ir, fg_place place)
{
    if (ir->next->tag != Iex_Const && (ir->jumpkind == Ijk_Boring || ir->jumpkind == Ijk_Call)) {
        fg_segments_add(place, FG_BRANCHES, 1);
        predict_target(ir, place);
    }
}
