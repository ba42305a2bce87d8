// Small builders for flat VEX IR. Each emits what it needs and returns a temporary or a constant.
#ifndef FG_TOOL_IR_H
#define FG_TOOL_IR_H

#include "tool/compat.h"

#if VG_WORDSIZE == 8
#define FG_WORD Ity_I64
#else
#define FG_WORD Ity_I32
#endif

IRExpr *fg_ir_word(HWord value);
IRExpr *fg_ir_address(const void *pointer);
IRExpr *fg_ir_u64(uint64_t value);
Addr fg_ir_constant(const IRConst *word);

// Gives any expression over atoms a temporary.
IRExpr *fg_ir_assign(IRSB *ir, IRExpr *expression);

// `operation` is the 8-bit one of a family, such as Iop_Add8; the operands' type picks the member.
IRExpr *fg_ir_apply(IRSB *ir, IROp operation, IRExpr *a, IRExpr *b);

IRExpr *fg_ir_offset(IRSB *ir, IRExpr *word, Word offset);
IRExpr *fg_ir_to_u64(IRSB *ir, IRExpr *word);
IRExpr *fg_ir_to_word(IRSB *ir, IRExpr *u64);

// A word that is 1 if the condition holds, and otherwise 0.
IRExpr *fg_ir_one_if(IRSB *ir, IRExpr *condition);

// Unsigned a >= b, for words.
IRExpr *fg_ir_at_least(IRSB *ir, IRExpr *a, IRExpr *b);

IRExpr *fg_ir_get(IRSB *ir, IRType type, Int guest_offset);
void fg_ir_put(IRSB *ir, Int guest_offset, IRExpr *value);
IRExpr *fg_ir_load(IRSB *ir, IRType type, IRExpr *base, Word offset);
void fg_ir_store(IRSB *ir, IRExpr *base, Word offset, IRExpr *value);

// Adds to the 64-bit counter at base + offset.
void fg_ir_increase(IRSB *ir, IRExpr *base, Word offset, IRExpr *amount);

// Calls a helper, if `guard` holds or is NULL. It may read the registers and change the cursor.
// Arguments are set up even when the guard fails, so the fewer the better.
#define FG_IR_CALL(ir, guard, helper, ...)                                                         \
    fg_ir_call(ir, guard, #helper, (void *)(helper), (IRExpr *[]){__VA_ARGS__, NULL})
void fg_ir_call(IRSB *ir, IRExpr *guard, const char *name, void *helper, IRExpr **arguments);

#endif
