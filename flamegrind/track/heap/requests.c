#include "track/heap/requests.h"

#include "track/heap/pieces.h"

enum { SMALLEST_FIBER_STACK = 1024 };

fg_context_id fg_requests_size_frame(fg_tracker *tracker, fg_node *node, size_t size)
{
    fg_edge edge = {tracker->size_frames[fg_heap_size_class(size)], 0, 0};
    return fg_contexts_child(&tracker->contexts, node, edge)->id;
}

static inline void end_block(const fg_heap_actor *actor, fg_block_id id)
{
    if (actor->heap->nesting.is_active)
        fg_pieces_end_block(actor, id);
    fg_heap_retire(actor, id);
}

static void meet_older_block(const fg_heap_actor *actor, const fg_allocation *allocation,
                             fg_block *older)
{
    if (older->layer == allocation->layer) {
        // It was freed in some way that cannot be seen.
        end_block(actor, fg_blocks_unlink(&actor->heap->blocks, older->address, older->layer));
    } else if (older->layer < allocation->layer) {
        older->is_arena = true;
        fg_pieces_activate(actor);
    }
}

static inline void add_block(const fg_heap_actor *actor, const fg_allocation *allocation)
{
    fg_heap *heap = actor->heap;
    const fg_block_id *older =
        fg_blocks_search(&heap->blocks, allocation->address, allocation->layer);
    if (older)
        meet_older_block(actor, allocation, fg_heap_block(heap, *older));
    fg_blocks_link_new(&heap->blocks, heap->nesting.is_active
                                          ? fg_pieces_add(actor, allocation, 0)
                                          : fg_heap_allocate(actor, allocation));
}

// A free function can serve several allocators.
static fg_block_id find_piece(const fg_heap *heap, uintptr_t address, uint32_t owner)
{
    fg_block_id id = fg_pieces_find(heap, address, owner);
    return id ? id : fg_pieces_find(heap, address, 0);
}

static inline void complete(fg_tracker *tracker, fg_thread *thread, const fg_request *request,
                            uintptr_t address)
{
    fg_heap_actor actor = fg_requests_actor(tracker, thread);
    fg_allocation allocation = {request->context, address, request->size, request->layer,
                                request->resized};
    if (request->layer != FG_LAYER_CUSTOM) {
        if (request->resized)
            end_block(&actor, request->resized);
        if (address)
            add_block(&actor, &allocation);
        return;
    }
    fg_block_id old = find_piece(actor.heap, request->old_address, request->owner);
    // One that is younger than the call is another thread's.
    if (old && fg_heap_block(actor.heap, old)->birth <= request->start_time)
        fg_pieces_free(&actor, old);
    allocation.is_resize = request->old_address;
    if (address)
        fg_pieces_add(&actor, &allocation, request->owner);
}

void fg_requests_complete(fg_tracker *tracker, fg_thread *thread, uintptr_t address)
{
    fg_stack *stack = thread->stack;
    size_t depth = FG_LAST(&stack->marks).depth;
    if (tracker->heap.observer)
        tracker->heap.observer->at_request();
    // A custom allocator that ends in a tail call to malloc returns from both at once.
    do {
        const fg_request *request = &FG_LAST(&stack->marks).request;
        // A failed call keeps its mark, to be abandoned with its frame. Resizing to nothing frees.
        if (!address && (request->size || request->is_in_place))
            return;
        stack->marks.count--;
        complete(tracker, thread, request, address);
    } while (stack->marks.count && FG_LAST(&stack->marks).depth == depth &&
             FG_LAST(&stack->marks).kind == FG_MARK_REQUEST);
}

void fg_requests_free(fg_tracker *tracker, fg_thread *thread, uintptr_t address, fg_layer layer,
                      uint32_t owner)
{
    fg_heap *heap = &tracker->heap;
    bool is_custom = layer == FG_LAYER_CUSTOM;
    fg_block_id id = is_custom ? find_piece(heap, address, owner)
                               : fg_blocks_unlink(&heap->blocks, address, layer);
    if (!id)
        return;
    size_t size = fg_heap_block(heap, id)->size;
    fg_heap_actor actor = fg_requests_actor(tracker, thread);
    if (is_custom)
        fg_pieces_free(&actor, id);
    else
        end_block(&actor, id);
    if (size >= SMALLEST_FIBER_STACK && tracker->fibers.count > 1)
        fg_tracker_forget_memory(tracker, address, size);
}
