// Finds the steps that matter, and counts the uses of each value.
//
// A put is idle if the register is written again before anything can see it. Whatever can fault
// sees every register, so a signal handler finds them exact. The one exception is flags that the
// program is about to overwrite unread, which is most of them.
#ifndef FG_TOOL_CODEGEN_LIVENESS_H
#define FG_TOOL_CODEGEN_LIVENESS_H

#include "tool/codegen/steps.h"

// With `are_flags_exact` there is no exception.
void fg_liveness_count_uses(bool are_flags_exact);

static inline bool fg_liveness_is_needed(const fg_code_step *step)
{
    return step->kind > FG_LAST_PURE_STEP ? !step->is_idle : step->uses;
}

#endif
