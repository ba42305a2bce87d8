// Instruction selection for vectors and floating-point numbers. Each step is computed in its place.
#ifndef FG_TOOL_CODEGEN_VECTORS_H
#define FG_TOOL_CODEGEN_VECTORS_H

#include "tool/codegen/steps.h"

void fg_vectors_instruction(fg_code_step *step);
void fg_vectors_select(fg_code_step *step);
void fg_vectors_compare_floats(fg_code_step *step);

// From or to the guest's state or its memory.
void fg_vectors_read(fg_code_step *step);
void fg_vectors_write(fg_code_step *step);

#endif
