// Generated code only logs which code ran, in which context, and the addresses that it touched.
// The log is replayed on the thread's core when it is full, which saves a helper call at each
// branch.
#ifndef FG_TOOL_REPLAY_H
#define FG_TOOL_REPLAY_H

#include "tool/compat.h"
#include "tool/simulate/charges.h"

void fg_replay_init(void);

// Emits what logs a run of the code. `outcome` is whether its branch is taken or where its jump
// goes, or NULL if it ends with neither.
void fg_replay_log(IRSB *ir, fg_timed_code *code, IRExpr *outcome, IRExpr *const *addresses,
                   size_t count);

// Helpers for the start of a `rep` instruction, and for each of its accesses.
void fg_replay_start_string(fg_timed_code *code);
void fg_replay_step_string(fg_timed_code *code, Addr address, UWord size);

// What is logged from now on is this thread's.
void fg_replay_switch_to(ThreadId tid);

// Replays the log, and empties it.
void fg_replay_run(void);

#endif
