// The pieces into which the time model cuts a program's code, and the log of their runs.
#ifndef FG_TRACK_TIMED_CODE_H
#define FG_TRACK_TIMED_CODE_H

#include "track/costs/costs.h"
#include "track/simulate/core.h"

// A return counts as plain, since it is taken to be predicted perfectly.
typedef enum {
    FG_ENDS_PLAINLY,
    FG_ENDS_WITH_BRANCH,
    FG_ENDS_WITH_INDIRECT_JUMP,
    FG_ENDS_WITH_SYSTEM_CALL
} fg_timed_ending;

// Instructions that the model runs in one go. It outlives its translations.
typedef struct {
    const fg_node *context;  // that it last ran in, or NULL
    fg_core_charge *charges; // by instruction, for that context
    const uint8_t *compiled; // or NULL
    uintptr_t last_address;
    fg_place *places;
    uint32_t id; // from 1
    uint32_t interpreted_runs;
    uint16_t count;
    uint16_t predictor_row; // of the last instruction
    uint16_t ending;        // an fg_timed_ending
    fg_core_instruction instructions[];
} fg_timed_code;

// The words of one run in the log. The outcome is whether the branch was taken, or where the jump
// went. There is an address for each instruction that has an access. The id 0 ends the log.
enum { FG_RUN_CODE_ID, FG_RUN_CONTEXT, FG_RUN_OUTCOME, FG_RUN_ADDRESSES };

// Does a run, for whose context the code must have its charges. Returns the next run.
const uintptr_t *fg_timed_code_interpret(fg_core *core, const fg_timed_code *code,
                                         const uintptr_t *run);

// The last step of that: what the code's ending costs.
void fg_timed_code_finish(fg_core *core, const fg_timed_code *code, uintptr_t outcome);

#endif
