// Follows calls to allocators from entry to return, and turns the outermost into heap events.
#ifndef FG_TRACK_REQUESTS_H
#define FG_TRACK_REQUESTS_H

#include "track/tracker.h"

// The thread has entered an allocator. `request` needs no context or block; `old_address` is the
// block to resize, or 0.
void fg_requests_begin(fg_tracker *tracker, fg_thread *thread, fg_request request,
                       uintptr_t old_address);

// The request that a return leaving `sp` would complete, or NULL.
static inline const fg_request *fg_requests_returning(const fg_thread *thread, uintptr_t sp)
{
    const fg_stack *stack = thread->stack;
    if (!stack->marks.count || FG_LAST(&stack->marks).kind != FG_MARK_REQUEST)
        return NULL;
    const fg_mark *mark = &FG_LAST(&stack->marks);
    return fg_frame_sp(&stack->frames.items[mark->depth]) == sp ? &mark->request : NULL;
}

// Completes that request. `address` is the new block, or 0 if the call failed.
void fg_requests_complete(fg_tracker *tracker, fg_thread *thread, uintptr_t address);

void fg_requests_free(fg_tracker *tracker, fg_thread *thread, uintptr_t address, fg_layer layer);

// The context to charge for `size` bytes that `node` allocates, or 0 if it is not collected.
fg_context_id fg_requests_context(fg_tracker *tracker, fg_node *node, size_t size);

#endif
