// The idea: a stack pointer says which calls are still under way, and symbols say what a jump
// means.
//
// Each call pushes a frame with the stack pointer that its return will leave. Say main calls a, and
// a jumps to b. The frames are then [main, a], and the context is main;a;b, since a tail call adds
// a context and no frame. The calls that share one frame like this are an "activation".
//
//   b returns with a's stack pointer      the frame is popped: main
//   b jumps back to a                     a is in the activation already, so the context is main;a
//   b calls with a higher stack pointer   a's frame must have been left, and is dropped first
//   b jumps to a PLT stub                 the stub is hidden, and what it jumps to takes its place
//
// A stack pointer that was loaded from elsewhere, as by longjmp, is switch.c's to explain.
#include "track/flow.h"

#include "track/switch.h"

static bool is_switching(const fg_thread *thread)
{
    return thread->stack->context->flags & FG_NODE_SWITCHING;
}

// Ends the calls that were left without a return: those whose frames are below `limit`.
static bool drop_frames_below(fg_tracker *tracker, fg_stack *stack, uintptr_t limit)
{
    size_t depth = fg_stack_depth(stack);
    while (depth && fg_frame_sp(&stack->frames.items[depth]) < limit &&
           !fg_stack_has_mark(stack, depth, FG_MARK_SIGNAL))
        depth--;
    if (depth == fg_stack_depth(stack))
        return false;
    fg_stack_unwind(stack, depth, &tracker->contexts, &tracker->heap.blocks);
    return true;
}

// The bits of the edge for a call: some callees are no frame to a reader of the source.
static unsigned call_bits(const fg_tracker *tracker, const fg_origin *origin, fg_code target)
{
    if (target.traits & FG_CODE_STUB)
        return FG_EDGE_HIDDEN | FG_EDGE_RELAY;
    if (!fg_flow_are_namesakes(tracker, target.function, origin->code.function) ||
        target.traits & FG_CODE_UNNAMED)
        return 0;
    bool is_own_part = target.traits & ~origin->code.traits & FG_CODE_PART;
    return is_own_part || !(target.traits & FG_CODE_ENTRY) ? FG_EDGE_HIDDEN : 0;
}

bool fg_flow_call(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin, fg_code target,
                  uintptr_t sp)
{
    fg_contexts *contexts = &tracker->contexts;
    bool is_plain = !is_switching(thread);
    if (is_plain) {
        is_plain = !drop_frames_below(tracker, thread->stack, sp + !!tracker->settings.call_size);
    } else {
        fg_code here = {origin->code.function, origin->code.traits & ~FG_CODE_ENTRY};
        fg_switch_settle(tracker, thread, here, sp);
    }
    fg_node *caller = thread->stack->context;
    fg_edge edge = {target.function, origin->location, call_bits(tracker, origin, target)};
    bool is_hidden_again = edge.bits & fg_contexts_edge(contexts, caller).bits & FG_EDGE_HIDDEN;
    fg_node *callee = caller;
    if (!is_hidden_again || edge.bits & FG_EDGE_RELAY)
        callee = fg_contexts_child(contexts, fg_flow_caller(tracker, caller, origin), edge);
    fg_stack_push(thread->stack, sp, callee);
    callee->calls++;
    bool is_deeper = callee->depth > caller->depth || (edge.bits && !is_hidden_again);
    return is_plain && is_deeper && !(callee->flags & FG_NODE_TRUNCATED);
}

// A label or a script's frame stays on top of its function, so going back to the function must not
// end it.
static fg_node *with_labels(const fg_tracker *tracker, fg_node *found, fg_node *current)
{
    for (fg_node *node = current; node != found;
         node = fg_contexts_parent(&tracker->contexts, node)) {
        fg_function_id function = fg_contexts_edge(&tracker->contexts, node).function;
        fg_function_kind kind = tracker->symbols->functions.items[function].kind;
        if (kind == FG_KIND_LABEL || kind == FG_KIND_SCRIPT)
            return node;
    }
    return found;
}

// A jump that stays in the topmost activation.
static bool tail_call(fg_tracker *tracker, fg_stack *stack, const fg_origin *origin, fg_code target,
                      uintptr_t sp)
{
    fg_contexts *contexts = &tracker->contexts;
    fg_node *current = stack->context;
    fg_edge from = fg_contexts_edge(contexts, current);
    bool is_relayed = from.bits & FG_EDGE_RELAY;
    bool is_stub = target.traits & FG_CODE_STUB;
    bool has_frame = fg_stack_depth(stack) &&
                     sp + tracker->settings.call_size != fg_frame_sp(&FG_LAST(&stack->frames));

    if (!is_stub && (!is_relayed || from.bits & FG_EDGE_TAIL)) {
        fg_node *found = fg_switch_find_in_activation(tracker, current, target);
        bool is_entry = target.traits & FG_CODE_ENTRY;
        if (found) {
            stack->context = with_labels(tracker, found, current);
            found->calls += is_entry;
            return is_entry && stack->context == found;
        }
        if (!is_relayed && has_frame && target.traits & FG_CODE_UNNAMED)
            return false;
    }

    fg_edge edge = {target.function, origin->location, FG_EDGE_TAIL};
    fg_node *parent;
    if (is_relayed) {
        parent = fg_contexts_parent(contexts, current);
        edge = (fg_edge){target.function, from.call_site, from.bits & FG_EDGE_TAIL};
        // A stub that has pushed something is on its way to the lazy resolver.
        if (has_frame && from.bits & FG_EDGE_HIDDEN)
            edge.bits |= FG_EDGE_RELAY;
    } else {
        parent = fg_flow_caller(tracker, current, origin);
    }
    if (is_stub)
        edge.bits |= FG_EDGE_HIDDEN | FG_EDGE_RELAY;
    stack->context = fg_contexts_child(contexts, parent, edge);
    stack->context->calls++;
    // A relay's target that was folded onto an ancestor would let the frames outgrow their room.
    return stack->context->depth >= parent->depth && stack->context != parent &&
           !(stack->context->flags & FG_NODE_TRUNCATED);
}

// Whether a jump at the bottom of a stack leaves its first function for good: the entry function
// of a fiber returns, or the dynamic loader starts the program.
static bool leaves_first_function(const fg_tracker *tracker, const fg_thread *thread,
                                  const fg_origin *origin, fg_code target, uintptr_t sp)
{
    const fg_stack *stack = thread->stack;
    if (fg_stack_depth(stack) || target.traits & FG_CODE_STUB || origin->code.traits & FG_CODE_STUB)
        return false;
    if (stack == thread->home) {
        const fg_function *functions = tracker->symbols->functions.items;
        return functions[origin->code.function].object != functions[target.function].object;
    }
    return !origin->code.function && sp + FG_BASE_SLACK >= fg_stack_base(stack);
}

static void restart(fg_tracker *tracker, fg_stack *stack, fg_code target, uintptr_t sp)
{
    fg_frame *bottom = &stack->frames.items[0];
    if (sp >= fg_stack_base(stack)) {
        fg_fibers_remove(&tracker->fibers, stack);
        bottom->sp = (sp + FG_BASE_SLACK) | FG_FRAME_WATCHED;
        fg_fibers_add(&tracker->fibers, stack);
    }
    fg_edge edge = {target.function, 0, 0};
    stack->context = fg_contexts_child(&tracker->contexts, bottom->caller, edge);
    stack->context->calls++;
}

bool fg_flow_jump(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin, fg_code target,
                  uintptr_t sp)
{
    static const fg_origin nowhere;
    if (is_switching(thread)) {
        if (fg_switch_settle(tracker, thread, target, sp))
            tail_call(tracker, thread->stack, &nowhere, target, sp);
        return false;
    }
    // After a call on a borrowed stack, the stack pointer comes back from the frame pointer, which
    // does not count as replacing it. That shows as a return from a fiber's first function.
    if (!origin->code.function && !fg_stack_depth(thread->stack) && thread->stack != thread->home &&
        !(target.traits & (FG_CODE_ENTRY | FG_CODE_STUB)) &&
        fg_switch_resume(tracker, thread, target, sp)) {
        tail_call(tracker, thread->stack, &nowhere, target, sp);
        return false;
    }
    // Where calls push nothing, a frame at `sp` is the one that a tail call reuses.
    fg_stack *stack = thread->stack;
    bool may_reuse = !tracker->settings.call_size && origin->code.function &&
                     (target.traits & (FG_CODE_ENTRY | FG_CODE_STUB) || !fg_stack_depth(stack) ||
                      !fg_switch_may_run(tracker, stack, fg_stack_depth(stack) - 1, target));
    if (drop_frames_below(tracker, stack, sp + !may_reuse)) {
        tail_call(tracker, stack, &nowhere, target, sp);
        return false;
    }
    if (leaves_first_function(tracker, thread, origin, target, sp)) {
        restart(tracker, stack, target, sp);
        return false;
    }
    return tail_call(tracker, stack, origin, target, sp) && fg_stack_depth(stack);
}

bool fg_flow_return(fg_tracker *tracker, fg_thread *thread, uintptr_t sp)
{
    fg_stack *stack = thread->stack;
    size_t depth = fg_stack_call_depth(stack);
    if (!depth || fg_frame_sp(&stack->frames.items[depth]) != sp)
        return false;
    fg_stack_unwind(stack, depth - 1, &tracker->contexts, &tracker->heap.blocks);
    return true;
}

void fg_flow_replace_sp(fg_tracker *tracker, fg_thread *thread, uintptr_t old_sp, uintptr_t new_sp)
{
    fg_stack *stack = thread->stack;
    fg_frame *top = &FG_LAST(&stack->frames);
    bool stays_in_frame =
        old_sp <= new_sp && new_sp + tracker->settings.call_size <= fg_frame_sp(top);
    if (stays_in_frame || is_switching(thread))
        return;
    // No answer is ever repeated from this context, and the frame is watched, so whatever comes
    // next reaches a helper.
    stack->low = old_sp;
    stack->context = fg_contexts_marker(&tracker->contexts, stack->context, FG_NODE_SWITCHING);
    top->sp |= FG_FRAME_WATCHED;
}

void fg_flow_signal(fg_tracker *tracker, fg_thread *thread, const fg_origin *origin,
                    fg_function_id signal, uintptr_t address, uintptr_t sp)
{
    fg_stack *stack = thread->stack;
    fg_node *interrupted = fg_flow_caller(tracker, stack->context, origin);
    fg_edge edge = {signal, origin->location, 0};
    fg_stack_push(stack, sp, fg_contexts_child(&tracker->contexts, interrupted, edge));
    fg_stack_mark(stack, FG_MARK_SIGNAL)->interrupted_address = address;
    stack->context->calls++;
}

void fg_flow_end_signal(fg_tracker *tracker, fg_thread *thread, fg_code target, uintptr_t address,
                        uintptr_t sp)
{
    static const fg_origin nowhere;
    fg_stack *stack = thread->stack;
    const fg_mark *mark = fg_stack_find_mark(stack, FG_MARK_SIGNAL);
    uintptr_t old_sp = fg_frame_sp(&FG_LAST(&stack->frames));
    if (mark) {
        old_sp = fg_frame_sp(&stack->frames.items[mark->depth]);
        bool is_redirected = mark->interrupted_address != address || old_sp != sp;
        fg_stack_unwind(stack, mark->depth - 1, &tracker->contexts, &tracker->heap.blocks);
        if (!is_redirected)
            return;
    }
    // A handler can make the interrupted code call a function, by pushing a return address.
    enum { INJECTED_CALL_SIZE = 512 };
    if (target.traits & FG_CODE_ENTRY && sp < old_sp && old_sp - sp <= INJECTED_CALL_SIZE) {
        fg_flow_call(tracker, thread, &nowhere, target, sp + tracker->settings.call_size);
        return;
    }
    fg_flow_replace_sp(tracker, thread, old_sp, sp);
    fg_flow_jump(tracker, thread, &nowhere, target, sp);
}
