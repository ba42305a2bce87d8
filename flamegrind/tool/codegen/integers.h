// Instruction selection for integers.
//
// A value is computed only when a step needs it, so that it can be computed where it is wanted.
// For "add 8(%rdi),%eax", the put of RAX asks for the sum in RAX's pinned register, and the sum
// takes the load as its memory operand: one instruction. At most one load waits like this, and
// fg_integers_settle makes it happen before anything else that has an effect or can fault.
#ifndef FG_TOOL_CODEGEN_INTEGERS_H
#define FG_TOOL_CODEGEN_INTEGERS_H

#include "tool/codegen/registers.h"

// Computes a value, if there is one and that has not been done.
void fg_integers_compute(fg_code_step *value);

// The same, but may leave a load of `size` bytes for fg_integers_operand to fold.
void fg_integers_prepare(fg_code_step *value, unsigned size);

// A prepared value as the operand of an instruction on `size` bytes.
fg_operand fg_integers_operand(fg_code_step *value, unsigned size);

// The memory that a step accesses, once its first two operands are computed.
fg_operand fg_integers_access(fg_code_step *step);

// Makes the waiting load, unless computing `value` is going to. That may be NULL.
void fg_integers_settle(const fg_code_step *value);

// Sets the host's flags from a truth value, releases it, and returns the condition for true.
unsigned fg_integers_test(fg_code_step *value);

void fg_integers_load(fg_code_step *step);
void fg_integers_put(fg_code_step *step);
void fg_integers_store(fg_code_step *step);
void fg_integers_swap(fg_code_step *step);
void fg_integers_multiply_or_divide(fg_code_step *step);

#endif
