#include "track/requests.h"

enum { SMALLEST_FIBER_STACK = 1024 };

// A signal handler's allocations are its own, even if it interrupted an allocator.
static bool is_inside_allocator(const fg_stack *stack)
{
    for (size_t i = stack->marks.count; i--;)
        if (stack->marks.items[i].kind != FG_MARK_LABEL)
            return stack->marks.items[i].kind == FG_MARK_REQUEST;
    return false;
}

fg_context_id fg_requests_context(fg_tracker *tracker, fg_node *node, size_t size)
{
    if (!fg_contexts_is_collected(&tracker->contexts, node))
        return 0;
    if (!tracker->size_frames[0])
        return node->id;
    fg_edge edge = {tracker->size_frames[fg_heap_size_class(size)], 0, 0};
    return fg_contexts_child(&tracker->contexts, node, edge)->id;
}

void fg_requests_begin(fg_tracker *tracker, fg_thread *thread, fg_request request,
                       uintptr_t old_address)
{
    fg_stack *stack = thread->stack;
    if (is_inside_allocator(stack)) {
        fg_requests_free(tracker, thread, old_address, request.layer);
        return;
    }
    // The old address may go to another thread before this call returns.
    if (old_address)
        request.resized = fg_blocks_unlink(&tracker->heap.blocks, old_address, request.layer);
    request.context = fg_requests_context(tracker, stack->context, request.size);
    fg_stack_mark(stack, (fg_mark){.kind = FG_MARK_REQUEST, .request = request});
}

void fg_requests_complete(fg_tracker *tracker, fg_thread *thread, uintptr_t address)
{
    fg_request *request = &FG_LAST(&thread->stack->marks).request;
    bool is_resize = request->resized;
    // A failed call keeps its mark, to be abandoned with its frame. Resizing to nothing frees.
    if (!address && request->size)
        return;
    thread->stack->marks.count--;
    if (is_resize)
        fg_heap_retire(&tracker->heap, request->resized, &thread->latest, tracker->clock);
    if (!address)
        return;
    fg_allocation allocation = {request->context, address, request->size, request->layer,
                                is_resize};
    fg_heap_allocate(&tracker->heap, &allocation, &thread->latest, tracker->clock);
}

void fg_requests_free(fg_tracker *tracker, fg_thread *thread, uintptr_t address, fg_layer layer)
{
    fg_block_id id = address ? fg_blocks_unlink(&tracker->heap.blocks, address, layer) : 0;
    if (!id)
        return;
    size_t size = tracker->heap.blocks.records.items[id].size;
    fg_heap_retire(&tracker->heap, id, &thread->latest, tracker->clock);
    if (size >= SMALLEST_FIBER_STACK && tracker->fibers.count > 1)
        fg_tracker_forget_memory(tracker, address, size);
}
