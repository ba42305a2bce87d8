#include "track/simulate/timed_code.h"

void fg_timed_code_finish(fg_core *core, const fg_timed_code *code, uintptr_t outcome)
{
    bool is_mispredicted = false;
    if (code->ending == FG_ENDS_WITH_BRANCH)
        is_mispredicted =
            fg_history_misses(&core->predictor, code->last_address, code->predictor_row, outcome);
    else if (code->ending == FG_ENDS_WITH_INDIRECT_JUMP)
        is_mispredicted = fg_history_misses_target(&core->predictor, code->last_address, outcome);
    else if (code->ending == FG_ENDS_WITH_SYSTEM_CALL)
        fg_core_call_kernel(core, &code->charges[code->count - 1]);
    if (is_mispredicted)
        fg_core_mispredict(core, &code->instructions[code->count - 1],
                           &code->charges[code->count - 1]);
}

const uintptr_t *fg_timed_code_interpret(fg_core *core, const fg_timed_code *code,
                                         const uintptr_t *run)
{
    const uintptr_t *next =
        fg_core_run(core, code->instructions, code->count, run + FG_RUN_ADDRESSES, code->charges);
    fg_timed_code_finish(core, code, run[FG_RUN_OUTCOME]);
    return next;
}
