// Reads off a block's IR what the time model needs of each instruction: the values that it waits
// for, those that it makes, its latency and its access to memory.
#ifndef FG_TOOL_DATAFLOW_H
#define FG_TOOL_DATAFLOW_H

#include "tool/compat.h"
#include "track/simulate/core.h"

void fg_dataflow_begin_block(const IRSB *block);
void fg_dataflow_begin_instruction(void);

// Returns the address of the instruction's access, if this is the statement that makes it.
// Only the first access of an instruction is modelled.
IRExpr *fg_dataflow_statement(const IRSB *block, const IRStmt *statement);

// Makes the instruction wait for an atom, such as the target of its jump.
void fg_dataflow_use(const IRExpr *atom);

// Its first output is its own result.
fg_core_instruction fg_dataflow_end_instruction(void);

// For the instructions with which a block ends. The last keeps its result, for a mispredict.
void fg_dataflow_drop_unread_results(fg_core_instruction *instructions, size_t count);

#endif
