// The tool's one tracker, and how generated code and helpers share the running thread's part of it.
#ifndef FG_TOOL_STATE_H
#define FG_TOOL_STATE_H

#include "tool/compat.h"
#include "track/tracker.h"

typedef struct {
    fg_tracker *tracker;
    fg_thread *running;       // the thread in generated code, or NULL
    VexGuestArchState *guest; // its registers
} fg_tool_state;

extern fg_tool_state fg_state;

// While generated code runs, what it changes is kept in the shadow of the guest's registers, which
// it reaches without loading an address. The tracker is stale until the cursor is read back.
typedef struct {
    uint64_t clock;   // instructions run
    uint64_t charged; // the clock when they were last given to a context
    fg_node *context;
    fg_frame *top;
    Addr block;     // the start of the latest block that can fault
    UWord quotient; // written only to keep a division in its place
} fg_cursor;

_Static_assert(sizeof(fg_cursor) <= sizeof(VexGuestArchState), "it must fit in the shadow");

#define FG_CURSOR_OFFSET(field) ((Int)(sizeof(VexGuestArchState) + offsetof(fg_cursor, field)))

// That of the running thread.
static inline fg_cursor *fg_state_cursor(void)
{
    return (fg_cursor *)(fg_state.guest + 1);
}

// A thread's registers, which stay in one place.
VexGuestArchState *fg_state_guest(ThreadId tid);

// Brings the tracker up to date. Returns the running thread.
static inline fg_thread *fg_state_read(const fg_cursor *cursor)
{
    fg_stack *stack = fg_state.running->stack;
    stack->frames.count = (size_t)(cursor->top - stack->frames.items) + 1;
    FG_ASSERT(stack->frames.count - 1 < stack->frames.capacity); // pushes are not checked
    stack->context = cursor->context;
    stack->context->cpu += cursor->clock - cursor->charged;
    fg_state.tracker->clock = cursor->clock;
    return fg_state.running;
}

// Must follow each read, before generated code goes on.
static inline void fg_state_write(fg_cursor *cursor)
{
    fg_stack *stack = fg_state.running->stack;
    fg_stack_make_room(stack, &fg_state.tracker->contexts);
    cursor->top = &FG_LAST(&stack->frames);
    cursor->context = stack->context;
    cursor->clock = cursor->charged = fg_state.tracker->clock;
}

#endif
