// The idea: the stack pointers of a stack's frames divide its memory among its calls, so the place
// where the program turns up next, and its stack pointer there, pick out one call of one stack.
//
// Say the running stack has main at 0x900-0x1000, a at 0x800-0x900 and b below that, and a
// suspended fiber has f at 0x5f00-0x6000. The stack pointer is replaced, and the next transfer
// finds
//
//   code of main, with 0x910       a longjmp or an exception: a and b have ended
//   code of f, with 0x5f10         a switch to that fiber, which goes on where it was
//   the entry of g, with 0x7000    no stack is there, so it is a new fiber, rooted at g
//
// The slack and the special cases below are for code that pops a little before it is seen, and for
// code without symbols.
#include "track/switch.h"

#define NOT_FOUND SIZE_MAX

enum {
    // Stacks can lie inside others, as local arrays, so the nearest base may not be the one.
    STACKS_TO_TRY = 8,
    // Arguments that were pushed for setjmp can be popped before the call that longjmp leaves.
    ARGUMENT_SLACK = 256
};

static bool is_part_of(const fg_tracker *tracker, fg_code code, fg_function_id function)
{
    return function == code.function || (!(code.traits & FG_CODE_ENTRY) &&
                                         fg_flow_are_namesakes(tracker, function, code.function));
}

fg_node *fg_switch_find_in_activation(const fg_tracker *tracker, fg_node *node, fg_code code)
{
    for (;; node = fg_contexts_parent(&tracker->contexts, node)) {
        fg_edge edge = fg_contexts_edge(&tracker->contexts, node);
        if (is_part_of(tracker, code, edge.function))
            return node;
        if (!(edge.bits & FG_EDGE_TAIL))
            return NULL;
    }
}

bool fg_switch_may_run(const fg_tracker *tracker, const fg_stack *stack, size_t depth, fg_code code)
{
    // Code with neither symbols nor unwind tables may be part of any unnamed function of its
    // object.
    fg_node *context = fg_stack_context_at(stack, depth);
    const fg_function *functions = tracker->symbols->functions.items;
    const fg_function *running = &functions[fg_contexts_edge(&tracker->contexts, context).function];
    return context->flags & FG_NODE_TRUNCATED ||
           (code.traits & FG_CODE_GAP && running->object == functions[code.function].object &&
            running->kind == FG_KIND_UNNAMED) ||
           fg_switch_find_in_activation(tracker, context, code);
}

// The depth of the call that owns `sp` and can be at `code`. Each call is tried by its own range,
// because a handler's calls on an alternate stack can lie above those that it interrupted.
static size_t find_call(const fg_tracker *tracker, const fg_stack *stack, fg_code code,
                        uintptr_t sp)
{
    const fg_frame *frames = stack->frames.items;
    size_t top = fg_stack_depth(stack);
    if (code.traits & FG_CODE_ENTRY) {
        // Only a tail call enters a function on a stack that is in use. At the base, it is a new
        // fiber in the place of an old one.
        bool is_tail_call = top && sp + tracker->settings.call_size == fg_frame_sp(&frames[top]);
        return is_tail_call && sp + FG_BASE_SLACK != fg_stack_base(stack) ? top : NOT_FOUND;
    }
    if (sp < stack->low - FG_MIN(stack->low, ARGUMENT_SLACK) &&
        !fg_stack_find_mark(stack, FG_MARK_SIGNAL))
        return NOT_FOUND;
    // If no function matches, the one that made a call with this stack pointer will do. Unnamed
    // code may be its cold part, which an exception reaches with the call's arguments popped.
    uintptr_t popped = code.traits & FG_CODE_UNNAMED ? ARGUMENT_SLACK : 0;
    size_t caller = NOT_FOUND;
    for (size_t depth = top + 1; depth--;) {
        uintptr_t low = depth == top ? stack->low : fg_frame_sp(&frames[depth + 1]);
        bool is_in_range = sp < fg_frame_sp(&frames[depth]) && sp + ARGUMENT_SLACK >= low;
        bool is_signal = fg_stack_has_mark(stack, depth, FG_MARK_SIGNAL);
        if (is_in_range && !is_signal && fg_switch_may_run(tracker, stack, depth, code))
            return depth;
        if (caller != NOT_FOUND && !is_in_range)
            break;
        bool is_near = is_signal ? sp == low : is_in_range && sp - low <= popped;
        if (caller == NOT_FOUND && depth < top && is_near)
            caller = depth;
    }
    return caller;
}

void fg_switch_move_to(fg_tracker *tracker, fg_thread *thread, fg_stack *stack)
{
    thread->stack->is_running = false;
    thread->stack = stack;
    stack->is_running = true;
    fg_tracker_update_root(tracker, thread);
}

static bool try_stack(fg_tracker *tracker, fg_thread *thread, fg_stack *stack, fg_code code,
                      uintptr_t sp)
{
    if (stack->is_running && stack != thread->stack)
        return false;
    size_t depth = find_call(tracker, stack, code, sp);
    if (depth == NOT_FOUND)
        return false;
    if (stack != thread->stack)
        fg_switch_move_to(tracker, thread, stack);
    fg_stack_unwind(stack, depth, &tracker->contexts, &tracker->heap.blocks);
    return true;
}

static void start_fiber(fg_tracker *tracker, fg_thread *thread, fg_code code, uintptr_t sp)
{
    uintptr_t base = sp + FG_BASE_SLACK;
    fg_stack *stack = fg_stack_create(base, fg_tracker_root(tracker, thread));
    tracker->has_run_fibers = true;
    stack->has_started_inside = fg_stack_is_in_region(thread->stack);
    fg_switch_move_to(tracker, thread, stack);
    fg_fibers_drop(&tracker->fibers, base - ARGUMENT_SLACK, base + ARGUMENT_SLACK,
                   &tracker->heap.blocks);
    fg_fibers_add(&tracker->fibers, stack);

    // A fiber that starts in the middle of a function is in its library's trampoline.
    bool is_entry = code.traits & FG_CODE_ENTRY && !(code.traits & FG_CODE_STUB);
    fg_edge edge = {code.function, 0, is_entry ? 0 : FG_EDGE_HIDDEN | FG_EDGE_RELAY};
    stack->context = fg_contexts_child(&tracker->contexts, stack->context, edge);
    stack->context->calls += is_entry;
}

// Tries the stacks that `sp` can belong to, but not `excluded`.
static bool try_stacks(fg_tracker *tracker, fg_thread *thread, const fg_stack *excluded,
                       fg_code code, uintptr_t sp)
{
    const fg_fibers *fibers = &tracker->fibers;
    size_t first = fg_fibers_search(fibers, sp);
    for (size_t i = first; i < fibers->count && i < first + STACKS_TO_TRY; i++)
        if (fibers->items[i] != excluded && try_stack(tracker, thread, fibers->items[i], code, sp))
            return true;
    return (thread->stack != excluded && try_stack(tracker, thread, thread->stack, code, sp)) ||
           (thread->home != excluded && try_stack(tracker, thread, thread->home, code, sp));
}

bool fg_switch_resume(fg_tracker *tracker, fg_thread *thread, fg_code code, uintptr_t sp)
{
    return try_stacks(tracker, thread, thread->stack, code, sp);
}

bool fg_switch_settle(fg_tracker *tracker, fg_thread *thread, fg_code code, uintptr_t sp)
{
    fg_stack *current = thread->stack;
    current->context = fg_contexts_parent(&tracker->contexts, current->context);
    if (try_stacks(tracker, thread, NULL, code, sp))
        return true;

    // Nothing lives below a thread's own stack pointer, so this is a frame, however large. Nor does
    // another stack start just above it: a compiler's runtime is rewriting its frames.
    bool is_near = sp + ARGUMENT_SLACK - current->low <= 2 * ARGUMENT_SLACK;
    bool is_below = sp < current->low && sp >= thread->home_limit && !(code.traits & FG_CODE_ENTRY);
    if (current == thread->home && (is_near || is_below))
        return true;
    start_fiber(tracker, thread, code, sp);
    return false;
}
