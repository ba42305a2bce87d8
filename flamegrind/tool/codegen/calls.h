// Calls from generated code to C, through shared stubs that keep its registers.
#ifndef FG_TOOL_CODEGEN_CALLS_H
#define FG_TOOL_CODEGEN_CALLS_H

#include "tool/codegen/steps.h"

// Emits the stubs.
void fg_calls_init(void);

// Emits RAX = function(RAX), for a function that does not look at the guest's state.
void fg_calls_plain(const void *function);

void fg_calls_pure(fg_code_step *step);
void fg_calls_checksum(fg_code_step *step);
void fg_calls_condition(fg_code_step *step);
void fg_calls_helper(fg_code_step *step);

#endif
