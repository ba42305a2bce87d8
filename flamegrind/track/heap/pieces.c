#include "track/heap/pieces.h"

static fg_nest *nest_of(const fg_heap *heap, fg_block_id id)
{
    return &heap->nesting.nests.items[id];
}

static void place(fg_heap *heap, fg_block_id id, fg_block_id parent, uint32_t owner)
{
    fg_nesting *nesting = &heap->nesting;
    if (id >= nesting->nests.count)
        FG_RESIZE(&nesting->nests, (size_t)id + 1);
    *nest_of(heap, id) = (fg_nest){.parent = parent, .owner = owner};
    fg_block_tree_insert(&nesting->by_address, id, fg_heap_block(heap, id)->address,
                         fg_block_tree_depth(&nesting->by_address, parent) + 1);
    if (!owner)
        return;
    if (owner >= nesting->first_pieces.count)
        FG_RESIZE(&nesting->first_pieces, (size_t)owner + 1);
    fg_block_id next = nest_of(heap, id)->next = nesting->first_pieces.items[owner];
    if (next)
        nest_of(heap, next)->previous = id;
    nesting->first_pieces.items[owner] = id;
}

static void displace(fg_heap *heap, fg_block_id id)
{
    fg_nest nest = *nest_of(heap, id);
    if (nest.next)
        nest_of(heap, nest.next)->previous = nest.previous;
    if (nest.previous)
        nest_of(heap, nest.previous)->next = nest.next;
    else if (nest.owner)
        heap->nesting.first_pieces.items[nest.owner] = nest.next;
    *nest_of(heap, id) = (fg_nest){0};
    fg_block_tree_remove(&heap->nesting.by_address, id);
}

// Takes bytes from a block for a counted piece. Those that it has lent before were never part of
// its `alloc`.
static void lend(const fg_heap_actor *actor, fg_block_id parent, size_t bytes)
{
    fg_heap *heap = actor->heap;
    uint32_t site = parent ? fg_heap_block(heap, parent)->site : 0;
    if (!site)
        return;
    fg_heap_adjust(actor, site, -(int64_t)bytes);
    fg_nest *nest = nest_of(heap, parent);
    nest->lent += bytes;
    heap->lent += bytes;
    if (nest->lent > nest->most_lent) {
        heap->sites.items[site].alloc -= nest->lent - nest->most_lent;
        nest->most_lent = nest->lent;
    }
}

static void give_back(const fg_heap_actor *actor, fg_block_id parent, size_t bytes)
{
    uint32_t site = parent ? fg_heap_block(actor->heap, parent)->site : 0;
    if (!site)
        return;
    fg_heap_adjust(actor, site, (int64_t)bytes);
    nest_of(actor->heap, parent)->lent -= bytes;
    actor->heap->lent -= bytes;
}

// For a block with nothing in it. One from the table only leaves the order: its end is for
// requests.c to see.
static void drop_one(const fg_heap_actor *actor, fg_block_id id)
{
    fg_block block = *fg_heap_block(actor->heap, id);
    fg_block_id parent = nest_of(actor->heap, id)->parent;
    // Retiring an older block counts all of it as freed, and each byte must count once.
    if (fg_heap_is_older(&block)) {
        actor->heap->older_freed -= nest_of(actor->heap, id)->older_freed;
        if (parent && block.layer == FG_LAYER_CUSTOM)
            nest_of(actor->heap, parent)->older_freed += block.size;
    }
    displace(actor->heap, id);
    if (block.layer >= FG_LAYER_CUSTOM)
        fg_heap_retire(actor, id);
    if (block.site)
        give_back(actor, parent, block.size);
}

static void drop_contents(const fg_heap_actor *actor, fg_block_id id)
{
    uintptr_t last = fg_block_end(fg_heap_block(actor->heap, id)) - 1;
    for (fg_block_id inner;
         (inner = fg_block_tree_last(&actor->heap->nesting.by_address, last)) != id;)
        drop_one(actor, inner);
}

static void drop(const fg_heap_actor *actor, fg_block_id id)
{
    drop_contents(actor, id);
    drop_one(actor, id);
}

static bool can_hold(const fg_heap *heap, fg_block_id id, const fg_block *piece, uint32_t owner)
{
    const fg_block *block = fg_heap_block(heap, id);
    if (block->layer == FG_LAYER_FREED || fg_block_end(piece) > fg_block_end(block) ||
        piece->size > block->size)
        return false;
    if (!owner)
        return block->layer < piece->layer;
    return nest_of(heap, id)->owner != owner ||
           (owner == FG_OWNER_ANNOUNCED && piece->size < block->size);
}

// Drops whatever is in a new block's way. Returns the block that it lies in, or 0.
static fg_block_id make_room(const fg_heap_actor *actor, fg_block block, uint32_t owner)
{
    fg_heap *heap = actor->heap;
    fg_block_tree *order = &heap->nesting.by_address;
    fg_block_id parent = fg_block_tree_last(order, block.address);
    while (parent && !can_hold(heap, parent, &block, owner)) {
        fg_block_id id = parent;
        parent = nest_of(heap, id)->parent;
        if (fg_block_end(fg_heap_block(heap, id)) > block.address)
            drop(actor, id);
    }
    uint32_t depth = fg_block_tree_depth(order, parent) + 1;
    for (fg_block_id id; (id = fg_block_tree_first(order, block.address, depth)) &&
                         fg_heap_block(heap, id)->address < fg_block_end(&block);)
        drop(actor, id);
    return parent;
}

void fg_pieces_activate(const fg_heap_actor *actor)
{
    fg_heap *heap = actor->heap;
    if (heap->nesting.is_active)
        return;
    heap->nesting.is_active = true;
    for (fg_block_id id = 1; id < heap->blocks.records.count; id++) {
        const fg_block *block = fg_heap_block(heap, id);
        if (!block->address)
            continue;
        // These have been counted in full, so none is put inside another.
        make_room(actor, (fg_block){.address = block->address, .size = block->size}, 0);
        place(heap, id, 0, 0);
    }
}

fg_block_id fg_pieces_add(const fg_heap_actor *actor, const fg_allocation *allocation,
                          uint32_t owner)
{
    // No real block ends beyond the address space.
    if (owner && allocation->size >= UINTPTR_MAX - allocation->address)
        return 0;
    fg_pieces_activate(actor);
    fg_block extent = {allocation->address, allocation->size, .layer = allocation->layer};
    fg_block_id parent = make_room(actor, extent, owner);
    if (allocation->context)
        lend(actor, parent, allocation->size);
    fg_block_id id = fg_heap_allocate(actor, allocation);
    place(actor->heap, id, parent, owner);
    return id;
}

void fg_pieces_end_block(const fg_heap_actor *actor, fg_block_id id)
{
    if (fg_block_tree_depth(&actor->heap->nesting.by_address, id))
        drop(actor, id);
}

fg_block_id fg_pieces_find(const fg_heap *heap, uintptr_t address, uint32_t owner)
{
    for (fg_block_id id = fg_block_tree_last(&heap->nesting.by_address, address);
         id && fg_heap_block(heap, id)->address == address; id = nest_of(heap, id)->parent)
        if (nest_of(heap, id)->owner && (!owner || nest_of(heap, id)->owner == owner))
            return id;
    return 0;
}

void fg_pieces_free(const fg_heap_actor *actor, fg_block_id id)
{
    fg_heap *heap = actor->heap;
    const fg_block *block = fg_heap_block(heap, id);
    fg_block freed = {.address = block->address, .size = block->size, .layer = FG_LAYER_FREED};
    fg_block_id parent = nest_of(heap, id)->parent;
    drop(actor, id);
    place(heap, fg_blocks_add(&heap->blocks, freed), parent, 0);
}

static void shrink(const fg_heap_actor *actor, fg_block_id id, uintptr_t start, uintptr_t end)
{
    fg_heap *heap = actor->heap;
    drop_contents(actor, id);
    fg_block *block = fg_heap_block(heap, id);
    size_t cut = block->size - (end - start);
    fg_heap_adjust(actor, block->site, -(int64_t)cut);
    if (block->site)
        give_back(actor, nest_of(heap, id)->parent, cut);
    block->address = start;
    block->size = end - start;
    uint32_t depth = fg_block_tree_depth(&heap->nesting.by_address, id);
    fg_block_tree_remove(&heap->nesting.by_address, id);
    fg_block_tree_insert(&heap->nesting.by_address, id, start, depth);
}

void fg_pieces_trim(const fg_heap_actor *actor, uint32_t owner, uintptr_t start, uintptr_t end)
{
    fg_heap *heap = actor->heap;
    const fg_ids *firsts = &heap->nesting.first_pieces;
    // Freeing one piece can end others of the list, and its record is used again at once.
    fg_ids ids = {0};
    for (fg_block_id id = owner < firsts->count ? firsts->items[owner] : 0; id;
         id = nest_of(heap, id)->next)
        FG_PUSH(&ids, id);
    for (size_t i = 0; i < ids.count; i++) {
        fg_block_id id = ids.items[i];
        if (nest_of(heap, id)->owner != owner)
            continue;
        const fg_block *block = fg_heap_block(heap, id);
        uintptr_t low = FG_MAX(block->address, start), high = FG_MIN(fg_block_end(block), end);
        if (low >= high)
            fg_pieces_free(actor, id);
        else if (high - low < block->size)
            shrink(actor, id, low, high);
    }
    FG_RELEASE(&ids);
}

void fg_pieces_unmap(const fg_heap_actor *actor, uintptr_t start, uintptr_t end)
{
    const fg_heap *heap = actor->heap;
    for (fg_block_id id; (id = fg_block_tree_first(&heap->nesting.by_address, start, 0)) &&
                         fg_heap_block(heap, id)->address < end;)
        drop(actor, id);
}
