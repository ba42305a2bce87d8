// Builders of steps on vectors and floating-point numbers. A number is the lowest lane of a vector
// whose other lanes can be anything, as a 128-bit vector is the low half of a 256-bit one.
#ifndef FG_TOOL_CODEGEN_LANES_H
#define FG_TOOL_CODEGEN_LANES_H

#include "tool/codegen/steps.h"

// The encoding of an FG_STEP_VECTOR is the assembler's, with these. Its operands[0] goes in the
// VEX prefix and operands[1] in ModRM. If that is an integer, the step's code is its size.
enum {
    FG_HAS_IMMEDIATE = 1 << 14, // the step's number
    FG_GIVES_INTEGER = 1 << 15,
    FG_RESULT_IN_RM = 1 << 16,     // and operands[1] in the register field
    FG_RESULT_IN_PREFIX = 1 << 17, // and the step's code in the register field
    FG_ACCUMULATES = 1 << 18,      // the result's register starts with operands[2]
    FG_ROUNDS = 1 << 19            // as operands[2] says, if there is one
};

void fg_lanes_begin_block(void);

fg_code_step *fg_lanes_instruction(unsigned encoding, fg_code_step *first, fg_code_step *second,
                                   unsigned number);
fg_code_step *fg_lanes_with_integer(unsigned encoding, fg_code_step *first, fg_code_step *integer,
                                    unsigned size);

// Each bit of `bytes` stands for a byte of the vector.
fg_code_step *fg_lanes_constant(unsigned size, uint32_t bytes);
bool fg_lanes_is_zero(const fg_code_step *vector);

// The other lanes are zero.
fg_code_step *fg_lanes_from_integer(unsigned size, fg_code_step *integer);

// Of a 128-bit vector. Offsets are in bytes, and multiples of the size.
fg_code_step *fg_lanes_extract(fg_code_step *vector, unsigned offset, unsigned size,
                               bool as_integer);
fg_code_step *fg_lanes_insert(fg_code_step *vector, unsigned offset, unsigned size,
                              fg_code_step *lane);
fg_code_step *fg_lanes_from_words(fg_code_step *high, fg_code_step *low);

// Of a 256-bit vector.
fg_code_step *fg_lanes_half(fg_code_step *vector, bool is_high);
fg_code_step *fg_lanes_join(fg_code_step *high, fg_code_step *low);

#endif
