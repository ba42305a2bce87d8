// Follows calls to allocators from entry to return, and turns the outermost into heap events.
#ifndef FG_TRACK_REQUESTS_H
#define FG_TRACK_REQUESTS_H

#include "track/tracker.h"

static inline fg_heap_actor fg_requests_actor(fg_tracker *tracker, fg_thread *thread)
{
    return (fg_heap_actor){&tracker->heap, &thread->latest, tracker->clock};
}

// The innermost unfinished request, or NULL. A signal handler's allocations are its own, even if it
// interrupted an allocator.
static inline const fg_request *fg_requests_current(const fg_stack *stack)
{
    size_t count = fg_stack_skip_labels(stack, stack->marks.count);
    const fg_mark *mark = count ? &stack->marks.items[count - 1] : NULL;
    return mark && mark->kind == FG_MARK_REQUEST ? &mark->request : NULL;
}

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

// `owner` is for the custom layer.
void fg_requests_free(fg_tracker *tracker, fg_thread *thread, uintptr_t address, fg_layer layer,
                      uint32_t owner);

// The frame for a size class, on top of `node`.
fg_context_id fg_requests_size_frame(fg_tracker *tracker, fg_node *node, size_t size);

// The context to charge for `size` bytes that `node` allocates, or 0 if it is not collected.
static inline fg_context_id fg_requests_context(fg_tracker *tracker, fg_node *node, size_t size)
{
    if (!fg_contexts_is_collected(&tracker->contexts, node))
        return 0;
    return tracker->size_frames[0] ? fg_requests_size_frame(tracker, node, size) : node->id;
}

// Whether an allocator of `layer` that is entered now only serves one that is under way. What a
// custom allocator gets from malloc is followed all the same, since its pieces end with that.
static inline bool fg_requests_is_nested(const fg_stack *stack, fg_layer layer)
{
    const fg_request *outer = fg_requests_current(stack);
    return outer && (layer == FG_LAYER_CUSTOM || outer->layer != FG_LAYER_CUSTOM);
}

// The thread has entered an allocator that is not nested. `request` needs no context, block or
// time. This is inline because copying a request that has just been written stalls the processor.
static inline void fg_requests_begin(fg_tracker *tracker, fg_thread *thread, fg_request request)
{
    fg_stack *stack = thread->stack;
    if (tracker->heap.observer)
        tracker->heap.observer->at_request();
    // The old address may go to another thread before this call returns.
    if (request.old_address && request.layer != FG_LAYER_CUSTOM)
        request.resized =
            fg_blocks_unlink(&tracker->heap.blocks, request.old_address, request.layer);
    if (!fg_requests_current(stack))
        request.context = fg_requests_context(tracker, stack->context, request.size);
    request.start_time = tracker->clock;
    fg_stack_mark(stack, FG_MARK_REQUEST)->request = request;
}

#endif
