// A shadow stack: the unfinished calls of one thread or fiber, as generated code pushes and pops
// them, and the marks on those whose end matters.
#ifndef FG_TRACK_STACK_H
#define FG_TRACK_STACK_H

#include "track/heap/blocks.h"
#include "track/stack/contexts.h"

// Set in a frame's `sp`, it fails the inline comparison, so that the return calls a helper.
enum { FG_FRAME_WATCHED = 1 };

typedef struct {
    uintptr_t sp;    // the stack pointer once the call has returned
    fg_node *caller; // the context to go back to
} fg_frame;

typedef enum { FG_MARK_REQUEST, FG_MARK_SIGNAL, FG_MARK_LABEL } fg_mark_kind;

// A program can push any number of labels and pop none, so nothing may walk over them all.
typedef struct {
    fg_function_id function;
    uint32_t moves;     // how many calls it has outlived
    size_t count;       // of the pushes that it stands for: 1, unless it is the overflow label
    size_t marks_below; // how many marks there are up to the nearest that is no label
    size_t call_depth;  // of the nearest frame below that is no label's
} fg_label;

typedef struct {
    fg_mark_kind kind;
    size_t depth; // of its frame; signals and labels have a frame to themselves
    union {
        fg_request request;
        uintptr_t interrupted_address;
        fg_label label;
    };
} fg_mark;

typedef struct {
    FG_ARRAY(fg_frame) frames; // frame 0 holds the stack's base address and its root context
    fg_node *context;
    FG_ARRAY(fg_mark) marks; // in order of depth
    uintptr_t low;           // the stack pointer before it was last replaced
    bool is_running;
    bool is_home;            // a living thread started on it
    bool has_started_inside; // it is a fiber that was first entered from a region
} fg_stack;

// Whether what runs on it is inside a function that --collect-in names, or was started there.
static inline bool fg_stack_is_in_region(const fg_stack *stack)
{
    return stack->has_started_inside || stack->context->flags & FG_NODE_SELECTED;
}

static inline uintptr_t fg_frame_sp(const fg_frame *frame)
{
    return frame->sp & ~(uintptr_t)FG_FRAME_WATCHED;
}

static inline size_t fg_stack_depth(const fg_stack *stack)
{
    return stack->frames.count - 1;
}

static inline uintptr_t fg_stack_base(const fg_stack *stack)
{
    return fg_frame_sp(&stack->frames.items[0]);
}

// The context of the call at `depth`.
static inline fg_node *fg_stack_context_at(const fg_stack *stack, size_t depth)
{
    return depth == fg_stack_depth(stack) ? stack->context : stack->frames.items[depth + 1].caller;
}

// Generated code pushes without a check, but only along edges that lead deeper into the tree, at
// least every second time. This many frames hold all that it can push before the next helper.
static inline size_t fg_stack_room(const fg_stack *stack, const fg_contexts *contexts)
{
    return stack->frames.count + 2 * (size_t)contexts->deepest + 4;
}

static inline void fg_stack_make_room(fg_stack *stack, const fg_contexts *contexts)
{
    FG_RESERVE(&stack->frames, fg_stack_room(stack, contexts));
}

static inline void fg_stack_push(fg_stack *stack, uintptr_t sp, fg_node *callee)
{
    FG_PUSH(&stack->frames, (fg_frame){sp, stack->context});
    stack->context = callee;
}

// Marks the top frame. The caller fills in the part for the kind.
static inline fg_mark *fg_stack_mark(fg_stack *stack, fg_mark_kind kind)
{
    FG_LAST(&stack->frames).sp |= FG_FRAME_WATCHED;
    FG_RESERVE(&stack->marks, stack->marks.count + 1);
    fg_mark *mark = &stack->marks.items[stack->marks.count++];
    mark->kind = kind;
    mark->depth = fg_stack_depth(stack);
    return mark;
}

// How many of the first `count` marks are left without the labels at their end.
static inline size_t fg_stack_skip_labels(const fg_stack *stack, size_t count)
{
    const fg_mark *last = count ? &stack->marks.items[count - 1] : NULL;
    return last && last->kind == FG_MARK_LABEL ? last->label.marks_below : count;
}

fg_stack *fg_stack_create(uintptr_t base, fg_node *root);
void fg_stack_destroy(fg_stack *stack, fg_blocks *blocks);

// The topmost mark of a kind, or NULL.
fg_mark *fg_stack_find_mark(const fg_stack *stack, fg_mark_kind kind);

// Whether the frame at `depth` belongs to a mark of that kind.
bool fg_stack_has_mark(const fg_stack *stack, size_t depth, fg_mark_kind kind);

// The depth of the topmost frame that is no label's.
size_t fg_stack_call_depth(const fg_stack *stack);

// Ends the calls above `depth`. Allocator calls among them count nothing, and labels stay.
void fg_stack_unwind(fg_stack *stack, size_t depth, fg_contexts *contexts, fg_blocks *blocks);

void fg_stack_push_label(fg_stack *stack, fg_contexts *contexts, fg_function_id label);

// False if there is none.
bool fg_stack_pop_label(fg_stack *stack, fg_contexts *contexts);

// Moves all of the stack's contexts under another root.
void fg_stack_set_root(fg_stack *stack, fg_contexts *contexts, fg_node *root);

#endif
