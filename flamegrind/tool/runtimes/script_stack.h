// The frames of a script in one call of its interpreter's loop, and the contexts that they have.
#ifndef FG_TOOL_RUNTIMES_SCRIPT_STACK_H
#define FG_TOOL_RUNTIMES_SCRIPT_STACK_H

#include "tool/runtimes/bytecode.h"
#include "track/stack/contexts.h"

// A tail call adds one with the same address as the frame before it.
typedef struct {
    Addr address;
    const fg_bytecode *code;
    fg_node *context; // what its lines and its callees go on top of
    fg_function_id function;
    uint32_t line;
} fg_script_frame;

// A frame that the program has pushed, as from an extension in C.
typedef struct {
    fg_function_id function;
    size_t frames_below;
} fg_script_label;

typedef struct {
    fg_node *loop;
    FG_ARRAY(fg_script_frame) frames; // the first stands for the loop, and has no address
    FG_ARRAY(fg_script_label) labels;
} fg_script_stack;

// Contexts by their parent, line and function, which is 0 for the context of the line itself.
typedef struct {
    _Alignas(32) const fg_node *parent;
    uint64_t line_and_function;
    fg_node *context;
} fg_script_slot;

extern fg_script_slot fg_script_slots[1 << 13];

fg_node *fg_script_stack_find_child(const fg_script_frame *frame, fg_function_id callee);

static inline fg_script_slot *fg_script_stack_slot(const fg_script_frame *frame,
                                                   fg_function_id callee)
{
    return &fg_script_slots[((Addr)frame->context * 5 / 2 + frame->line + callee * 509) %
                            FG_COUNT_OF(fg_script_slots)];
}

// The context for a call from the frame's line, or with 0 for that line.
static inline fg_node *fg_script_stack_child(const fg_script_frame *frame, fg_function_id callee)
{
    const fg_script_slot *slot = fg_script_stack_slot(frame, callee);
    return slot->parent == frame->context &&
                   slot->line_and_function == fg_map_pair(frame->line, callee)
               ? slot->context
               : fg_script_stack_find_child(frame, callee);
}

// All of these are for the running thread, while the loop is its topmost call.

void fg_script_stack_start(fg_script_stack *stack, fg_node *loop);

static inline void fg_script_stack_push(fg_script_stack *stack, Addr address,
                                        const fg_bytecode *code, bool is_call)
{
    const fg_script_frame *below = &FG_LAST(&stack->frames);
    fg_script_frame frame = {address, code, below->context, below->function, below->line};
    if (!code->is_clause || !below->address) {
        frame.context = fg_script_stack_child(below, code->function);
        frame.context->calls += is_call;
        frame.function = code->function;
        frame.line = 0;
    }
    FG_PUSH(&stack->frames, frame);
}

// Makes the contexts again, on top of `loop` and with the labels that there now are.
void fg_script_stack_move(fg_script_stack *stack, fg_node *loop);

static inline void fg_script_stack_cut(fg_script_stack *stack, size_t count)
{
    stack->frames.count = count;
    if (stack->labels.count && FG_LAST(&stack->labels).frames_below > count)
        fg_script_stack_move(stack, stack->loop);
}

#endif
