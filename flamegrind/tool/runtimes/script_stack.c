// The idea: a script's calls are contexts without frames on the shadow stack, as tail calls are.
// They sit on the context of the interpreter's loop, and end by themselves when that returns.
//
// Say one call of the loop runs f, whose line 3 has called g, whose line 8 calls into C:
//
//   loop ; f ; g (called at 3) ; [g, line 8] ; C function
//
// The context for a line is hidden. The export gives its cost to that line of g, and makes the line
// the call site of what is on top of it. A label that the C function leaves behind stays on g, and
// moves down to f when g returns.
#include "tool/runtimes/script_stack.h"

#include "tool/state.h"

fg_script_slot fg_script_slots[1 << 13];

// A deeper context needs more room on the shadow stack.
static fg_node *child(fg_node *parent, fg_edge edge)
{
    fg_node *context = fg_contexts_child(&fg_state.tracker->contexts, parent, edge);
    fg_state_read(fg_state_cursor());
    fg_state_write(fg_state_cursor());
    return context;
}

fg_node *fg_script_stack_find_child(const fg_script_frame *frame, fg_function_id callee)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_file_id file = symbols->functions.items[frame->function].file;
    fg_edge edge = {callee ? callee : frame->function,
                    frame->line ? fg_symbols_location(symbols, file, frame->line) : 0,
                    FG_EDGE_TAIL | (callee ? 0 : FG_EDGE_HIDDEN)};
    fg_node *context = child(frame->context, edge);
    if (context->id > frame->context->id && !(context->flags & FG_NODE_TRUNCATED))
        *fg_script_stack_slot(frame, callee) =
            (fg_script_slot){frame->context, fg_map_pair(frame->line, callee), context};
    return context;
}

void fg_script_stack_start(fg_script_stack *stack, fg_node *loop)
{
    stack->loop = loop;
    stack->frames.count = stack->labels.count = 0;
    FG_PUSH(&stack->frames, (fg_script_frame){.context = loop});
}

// Those that are new go on the top frame.
static void read_labels(fg_script_stack *stack, const fg_stack *shadow)
{
    size_t count = fg_stack_depth(shadow) - fg_stack_call_depth(shadow);
    const fg_mark *marks = shadow->marks.items + shadow->marks.count - count;
    size_t kept = 0;
    while (kept < FG_MIN(count, stack->labels.count) &&
           stack->labels.items[kept].function == marks[kept].label.function)
        kept++;
    FG_RESIZE(&stack->labels, count);
    for (size_t i = 0; i < count; i++) {
        size_t below = i < kept ? stack->labels.items[i].frames_below : SIZE_MAX;
        stack->labels.items[i] =
            (fg_script_label){marks[i].label.function, FG_MIN(below, stack->frames.count)};
    }
}

void fg_script_stack_move(fg_script_stack *stack, fg_node *loop)
{
    fg_stack *shadow = fg_state_read(fg_state_cursor())->stack;
    fg_state_write(fg_state_cursor());
    bool had_labels = stack->labels.count;
    read_labels(stack, shadow);
    if (loop == stack->loop && !had_labels && !stack->labels.count)
        return;
    stack->loop = loop;
    size_t label = 0, first_label_depth = fg_stack_call_depth(shadow) + 1;
    for (size_t i = 0; i < stack->frames.count; i++) {
        fg_script_frame *frame = &stack->frames.items[i];
        if (!i)
            frame->context = loop;
        else if (frame->code->is_clause && i > 1)
            frame->context = frame[-1].context;
        else
            frame->context = fg_script_stack_child(frame - 1, frame->function);
        for (; label < stack->labels.count && stack->labels.items[label].frames_below == i + 1;
             label++) {
            shadow->frames.items[first_label_depth + label].caller = frame->context;
            frame->context = child(frame->context,
                                   (fg_edge){stack->labels.items[label].function, 0, FG_EDGE_TAIL});
        }
    }
}
