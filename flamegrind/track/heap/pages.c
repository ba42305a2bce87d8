#include "track/heap/pages.h"

// Makes sure that no block straddles `address`. One part keeps the block's age, and the other is
// born now, so that the sum of lifetimes is still one block's. Both parts of a block from before
// counting began stay that old.
static void split(const fg_heap_actor *actor, uintptr_t address, bool is_head_kept)
{
    fg_heap *heap = actor->heap;
    fg_block_id id = fg_block_tree_last(&heap->nesting.by_address, address);
    if (!id)
        return;
    fg_block whole = *fg_heap_block(heap, id);
    if (whole.address == address || fg_block_end(&whole) <= address)
        return;
    fg_block tail = whole;
    tail.address = address;
    tail.size = fg_block_end(&whole) - address;
    fg_heap_block(heap, id)->size -= tail.size;
    if (whole.site)
        (is_head_kept ? &tail : fg_heap_block(heap, id))->birth = actor->now;
    fg_block_tree_insert(&heap->nesting.by_address, fg_blocks_add(&heap->blocks, tail), address, 1);
}

// Takes the first block in a range out of the order, cut to fit. Returns 0 if there is none.
static fg_block_id take(const fg_heap_actor *actor, uintptr_t start, size_t size)
{
    fg_block_tree *order = &actor->heap->nesting.by_address;
    split(actor, start, true);
    split(actor, start + size, false);
    fg_block_id id = fg_block_tree_first(order, start, 0);
    if (!id || fg_heap_block(actor->heap, id)->address >= start + size)
        return 0;
    fg_block_tree_remove(order, id);
    return id;
}

void fg_pages_unmap(const fg_heap_actor *actor, uintptr_t start, size_t size)
{
    for (fg_block_id id; (id = take(actor, start, size));)
        fg_heap_retire(actor, id);
}

void fg_pages_map(const fg_heap_actor *actor, fg_context_id context, uintptr_t start, size_t size)
{
    if (!start || !size)
        return;
    fg_pages_unmap(actor, start, size);
    fg_allocation allocation = {context, start, size, FG_LAYER_CUSTOM, false};
    fg_block_tree_insert(&actor->heap->nesting.by_address, fg_heap_allocate(actor, &allocation),
                         start, 1);
}

void fg_pages_move(const fg_heap_actor *actor, uintptr_t from, uintptr_t to, size_t size)
{
    fg_pages_unmap(actor, to, size);
    for (fg_block_id id; (id = take(actor, from, size));) {
        fg_block *block = fg_heap_block(actor->heap, id);
        block->address += to - from;
        fg_block_tree_insert(&actor->heap->nesting.by_address, id, block->address, 1);
    }
}
