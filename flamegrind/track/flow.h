// Follows a thread's control flow: what each call, return, jump and signal does to its stack.
// Generated code takes the common cases itself, by repeating answers that were given here.
#ifndef FG_TRACK_FLOW_H
#define FG_TRACK_FLOW_H

#include "track/tracker.h"

enum {
    FG_CODE_ENTRY = 1 << 0,   // the first instruction of its function
    FG_CODE_STUB = 1 << 1,    // passes control on: a PLT entry or a retpoline
    FG_CODE_UNNAMED = 1 << 2, // has no symbol, so it may be the cold part of another function
    FG_CODE_PART = 1 << 3,    // the compiler split it off the function whose name it has
    FG_CODE_GAP = 1 << 4,     // not even the bounds of its function are known
};

// What is known about the code at an address.
typedef struct {
    fg_function_id function;
    unsigned traits;
} fg_code;

// Where a call or jump is made.
typedef struct {
    fg_code code; // of the routine that it is in
    fg_location_id location;
    uint32_t is_selected; // it is inlined from a function that --collect-in names
} fg_origin;

// The context that a call from `origin` goes on top of, while `context` runs.
static inline fg_node *fg_flow_caller(fg_tracker *tracker, fg_node *context,
                                      const fg_origin *origin)
{
    bool selects = origin->is_selected && !(context->flags & FG_NODE_SELECTED);
    return selects ? fg_contexts_marker(&tracker->contexts, context, FG_NODE_SELECTED) : context;
}

// Whether two routines are one function to a reader of the source: the compiler's clones, parts and
// cold blocks have its name.
static inline bool fg_flow_are_namesakes(const fg_tracker *tracker, fg_function_id a,
                                         fg_function_id b)
{
    const fg_function *functions = tracker->symbols->functions.items;
    return functions[a].name == functions[b].name && functions[a].object == functions[b].object;
}

// A call, with `sp` as it will be after the return. True if from the same context, the same call
// will always do the same: push a frame, and enter and count the context that is now current.
bool fg_flow_call(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin, fg_code target,
                  uintptr_t sp);

// A jump out of a routine. True if it will always do the same: enter and count the context.
bool fg_flow_jump(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin, fg_code target,
                  uintptr_t sp);

// A return that leaves `sp`. False, with nothing done, unless it ends the topmost call; if not,
// it is a jump.
bool fg_flow_return(fg_tracker *tracker, fg_thread *thread, uintptr_t sp);

// The stack pointer was loaded with an unrelated value. What that meant shows at the next call,
// return or jump.
void fg_flow_replace_sp(fg_tracker *tracker, fg_thread *thread, uintptr_t old_sp, uintptr_t new_sp);

// Puts the frame `signal` on the stack. The handler is then entered as by a call.
void fg_flow_signal(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin,
                    fg_function_id signal, uintptr_t address, uintptr_t sp);

// Goes back to the interrupted code, or to where the handler has redirected it.
void fg_flow_end_signal(fg_tracker *tracker, fg_thread *thread, fg_code target, uintptr_t address,
                        uintptr_t sp);

#endif
