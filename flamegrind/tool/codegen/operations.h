// The operations of VEX's IR that the generator knows, and the steps that each becomes.
#ifndef FG_TOOL_CODEGEN_OPERATIONS_H
#define FG_TOOL_CODEGEN_OPERATIONS_H

#include "tool/codegen/steps.h"

// What an expression of the IR comes to. Only a 128-bit integer has a high part.
typedef struct {
    fg_code_step *low, *high;
} fg_parts;

bool fg_operations_is_known(IROp operation);
bool fg_operations_can_fault(IROp operation);

fg_parts fg_operations_apply(IROp operation, const fg_parts *operands, unsigned count);

#endif
