// Compiles what fg_timed_code_interpret does for one piece of code.
#ifndef FG_TOOL_CODEGEN_PIPELINES_H
#define FG_TOOL_CODEGEN_PIPELINES_H

#include "track/simulate/timed_code.h"

// Gives the code its charges for another context.
typedef void fg_charges_finder(fg_timed_code *code, fg_node *context);

// Sets `compiled`, unless there is no memory for more code.
void fg_pipelines_compile(fg_timed_code *code, fg_charges_finder *find);

// Does a run of compiled code, and as many of the next as it can. Returns the first that is left.
// `codes` is by id.
const uintptr_t *fg_pipelines_run(fg_core *core, const uintptr_t *run, fg_timed_code *const *codes);

#endif
