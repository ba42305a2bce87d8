// Makes the guest's state exact at a fault. Generated code keeps no instruction pointer and has
// guest registers in the host's, so this stands between the kernel and Valgrind's signal handler,
// and fills those in from a table and from the signal's context.
#ifndef FG_TOOL_CODEGEN_FAULT_SITES_H
#define FG_TOOL_CODEGEN_FAULT_SITES_H

#include "tool/compat.h"

// The code from the assembler's cursor on is of the block whose first instruction is at `start`,
// or of the instruction at that distance from it.
void fg_fault_sites_begin_block(Addr start);
void fg_fault_sites_add(uint16_t instruction);

void fg_fault_sites_clear(void);

#endif
