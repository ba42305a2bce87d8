// Chooses between Flamegrind's own code generator and VEX's. docs/architecture.md has the design.
// This is the only file of the folder that is built for processors other than amd64.
#ifndef FG_TOOL_CODEGEN_CODEGEN_H
#define FG_TOOL_CODEGEN_CODEGEN_H

#include "tool/hooks.h"

// Whether it is Flamegrind's own.
bool fg_codegen_is_own(void);

extern const fg_hooks fg_codegen_hooks;

#endif
