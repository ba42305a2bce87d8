#include "track/stack/stack.h"

enum {
    EXTRA_LABEL_DEPTH = 1024,
    // A recursion that pushes at every level and never pops would move N labels N times. So only
    // this many are moved more often than this, and the overflow label stands for the rest.
    MOST_MOVES = 64
};

fg_stack *fg_stack_create(uintptr_t base, fg_node *root)
{
    fg_stack *stack = fg_host_allocate(sizeof *stack);
    FG_PUSH(&stack->frames, (fg_frame){base | FG_FRAME_WATCHED, root});
    stack->context = root;
    return stack;
}

// A reallocation that never returned leaves the old block live.
static void abandon(const fg_mark *mark, fg_blocks *blocks)
{
    if (mark->kind != FG_MARK_REQUEST || !mark->request.resized)
        return;
    fg_block_id newer = fg_blocks_link(blocks, mark->request.resized);
    if (newer)
        fg_blocks_link(blocks, newer);
}

void fg_stack_destroy(fg_stack *stack, fg_blocks *blocks)
{
    for (size_t i = 0; i < stack->marks.count; i++)
        abandon(&stack->marks.items[i], blocks);
    FG_RELEASE(&stack->frames);
    FG_RELEASE(&stack->marks);
    fg_host_release(stack);
}

fg_mark *fg_stack_find_mark(const fg_stack *stack, fg_mark_kind kind)
{
    for (size_t count = stack->marks.count;; count--) {
        if (kind != FG_MARK_LABEL)
            count = fg_stack_skip_labels(stack, count);
        if (!count)
            return NULL;
        if (stack->marks.items[count - 1].kind == kind)
            return &stack->marks.items[count - 1];
    }
}

bool fg_stack_has_mark(const fg_stack *stack, size_t depth, fg_mark_kind kind)
{
    if (!(stack->frames.items[depth].sp & FG_FRAME_WATCHED))
        return false;
    size_t low = 0, high = stack->marks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stack->marks.items[middle].depth < depth)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < stack->marks.count && stack->marks.items[low].depth == depth; low++)
        if (stack->marks.items[low].kind == kind)
            return true;
    return false;
}

// The label that has the top frame, or NULL.
static fg_label *top_label(const fg_stack *stack)
{
    fg_mark *mark = stack->marks.count ? &FG_LAST(&stack->marks) : NULL;
    bool is_on_top = mark && mark->kind == FG_MARK_LABEL && mark->depth == fg_stack_depth(stack);
    return is_on_top ? &mark->label : NULL;
}

size_t fg_stack_call_depth(const fg_stack *stack)
{
    const fg_label *label = top_label(stack);
    return label ? label->call_depth : fg_stack_depth(stack);
}

// Unlike functions, names can be new for ever, so folding recursion does not bound their depth.
static void push_label(fg_stack *stack, fg_contexts *contexts, fg_label label, bool is_excess)
{
    fg_label *top = top_label(stack);
    if (is_excess || stack->context->depth >= contexts->max_depth + EXTRA_LABEL_DEPTH) {
        label.function = contexts->overflow_label;
        contexts->has_label_overflow = true;
    }
    if (label.function == contexts->overflow_label && top && top->function == label.function) {
        top->count += label.count;
        return;
    }
    label.marks_below = fg_stack_skip_labels(stack, stack->marks.count);
    label.call_depth = fg_stack_call_depth(stack);
    fg_edge edge = {label.function, 0, FG_EDGE_TAIL};
    fg_stack_push(stack, FG_LAST(&stack->frames).sp,
                  fg_contexts_child(contexts, stack->context, edge));
    fg_stack_mark(stack, FG_MARK_LABEL)->label = label;
}

void fg_stack_push_label(fg_stack *stack, fg_contexts *contexts, fg_function_id label)
{
    push_label(stack, contexts, (fg_label){.function = label, .count = 1}, false);
}

void fg_stack_unwind(fg_stack *stack, size_t depth, fg_contexts *contexts, fg_blocks *blocks)
{
    FG_ASSERT(depth <= fg_stack_depth(stack));
    stack->context = fg_stack_context_at(stack, depth);
    stack->frames.count = depth + 1;
    size_t end = stack->marks.count;
    while (stack->marks.count && FG_LAST(&stack->marks).depth > depth)
        stack->marks.count--;
    // A label lasts until it is popped, so one that a constructor pushed moves to its caller.
    for (size_t i = stack->marks.count, moved = 0; i < end; i++) {
        abandon(&stack->marks.items[i], blocks);
        if (stack->marks.items[i].kind != FG_MARK_LABEL)
            continue;
        fg_label label = stack->marks.items[i].label;
        label.moves++;
        moved++;
        push_label(stack, contexts, label, FG_MIN(moved, (size_t)label.moves) > MOST_MOVES);
    }
}

// Moves the contexts of the calls from `depth` up, from under `from` to under `to`.
static void graft(fg_stack *stack, fg_contexts *contexts, size_t depth, fg_node *from, fg_node *to)
{
    // Nearly every context continues the one before it, which keeps this linear.
    fg_node *last_old = from, *last_new = to;
    for (; depth <= fg_stack_depth(stack); depth++) {
        fg_node **slot = depth == fg_stack_depth(stack) ? &stack->context
                                                        : &stack->frames.items[depth + 1].caller;
        fg_node *moved = fg_contexts_graft(contexts, *slot, last_old, last_new);
        if (!moved)
            moved = fg_contexts_graft(contexts, *slot, from, to);
        if (!moved)
            continue;
        last_old = *slot;
        last_new = *slot = moved;
    }
}

// The label's context is below the current one if there has been a tail call since the push.
static fg_node *label_context(const fg_stack *stack, const fg_contexts *contexts,
                              const fg_mark *mark)
{
    const fg_node *before = stack->frames.items[mark->depth].caller;
    fg_node *top = fg_stack_context_at(stack, mark->depth);
    fg_node *node = top;
    while (node->id > before->id && fg_contexts_parent(contexts, node) != before)
        node = fg_contexts_parent(contexts, node);
    return node->id > before->id ? node : top;
}

bool fg_stack_pop_label(fg_stack *stack, fg_contexts *contexts)
{
    fg_mark *mark = fg_stack_find_mark(stack, FG_MARK_LABEL);
    if (!mark)
        return false;
    if (--mark->label.count)
        return true;
    size_t depth = mark->depth;
    fg_frame *frames = stack->frames.items;
    graft(stack, contexts, depth, label_context(stack, contexts, mark), frames[depth].caller);
    frames[depth - 1].sp |= FG_FRAME_WATCHED;
    for (size_t i = depth; i < fg_stack_depth(stack); i++)
        frames[i] = frames[i + 1];
    stack->frames.count--;
    for (; mark < &FG_LAST(&stack->marks); mark++) {
        mark[0] = mark[1];
        mark->depth--;
    }
    stack->marks.count--;
    return true;
}

void fg_stack_set_root(fg_stack *stack, fg_contexts *contexts, fg_node *root)
{
    fg_frame *bottom = &stack->frames.items[0];
    if (bottom->caller == root)
        return;
    graft(stack, contexts, 0, bottom->caller, root);
    bottom->caller = root;
}
