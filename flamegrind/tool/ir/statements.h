// Questions about the statements of a block as VEX hands it over.
#ifndef FG_TOOL_STATEMENTS_H
#define FG_TOOL_STATEMENTS_H

#include "tool/compat.h"

// Whether it reads or writes the program's memory.
bool fg_statements_touches_memory(const IRStmt *statement);

// Whether it is a division that can raise a signal.
bool fg_statements_divides(const IRStmt *statement);

// Whether an exit is only taken to raise a signal, which leaves its instruction unfinished.
bool fg_statements_is_fault_exit(const IRStmt *statement);

// Whether the value that statement `index` gives the stack pointer has nothing to do with the
// frame that it was in, as in longjmp or a switch of fibers.
bool fg_statements_replaces_sp(const IRSB *block, Int index);

// What gives an atom its value before statement `index`, looking through copies.
const IRExpr *fg_statements_definition(const IRSB *block, Int index, const IRExpr *atom);

// Splits an address into an atom and the constant that was added to it, which may be 0.
IRExpr *fg_statements_base(const IRSB *block, Int index, IRExpr *address, Word *offset);

// Whether an atom is the stack pointer as the block found it.
bool fg_statements_is_sp(const IRSB *block, Int index, const IRExpr *atom);

// Whether no instruction begins after the statement.
bool fg_statements_is_last_instruction(const IRSB *block, Int index);

#endif
