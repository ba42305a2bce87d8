// Feeds a block's conditional and indirect branches to the simulated predictor.
#ifndef FG_TOOL_BRANCHES_H
#define FG_TOOL_BRANCHES_H

#include "tool/compat.h"
#include "track/costs/costs.h"

// Emits what must precede a statement. `place` is the instruction's.
void fg_branches_statement(IRSB *ir, const IRStmt *statement, fg_place place);

// The same for the block's final jump.
void fg_branches_end_block(IRSB *ir, fg_place place);

// A word that is 1 if the branch is taken, and 0 if it goes to the next instruction.
IRExpr *fg_branches_outcome(IRSB *ir, const IRStmt *exit, Addr straight_on);

#endif
