// Works out what a replaced stack pointer meant: a longjmp or an exception, a switch to a
// suspended fiber, or the start of a new one.
#ifndef FG_TRACK_SWITCH_H
#define FG_TRACK_SWITCH_H

#include "track/flow.h"

// The context of `code`'s function among those that share `node`'s activation, or NULL.
fg_node *fg_switch_find_in_activation(const fg_tracker *tracker, fg_node *node, fg_code code);

// Whether the call at `depth` can be at `code`.
bool fg_switch_may_run(const fg_tracker *tracker, const fg_stack *stack, size_t depth,
                       fg_code code);

// Makes `stack` the one that the thread runs on.
void fg_switch_move_to(fg_tracker *tracker, fg_thread *thread, fg_stack *stack);

// Puts the thread on the stack, and in the call, that it reaches `code` in with `sp`.
// Returns false if that is a new fiber, whose first context is then `code`'s.
bool fg_switch_settle(fg_tracker *tracker, fg_thread *thread, fg_code code, uintptr_t sp);

// Moves the thread to another stack that has a call at `code` with `sp`, if there is one.
bool fg_switch_resume(fg_tracker *tracker, fg_thread *thread, fg_code code, uintptr_t sp);

#endif
