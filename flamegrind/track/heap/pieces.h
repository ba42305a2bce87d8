// The blocks of custom allocators. They are usually cut from other blocks, so each byte counts
// once, for the innermost block that holds it, and a piece ends when the block around it does.
#ifndef FG_TRACK_PIECES_H
#define FG_TRACK_PIECES_H

#include "track/heap/heap.h"

// An owner is one allocator or pool. When it hands out memory that is in one of its own pieces,
// that piece has been freed unseen. This owner's frees are all seen, so its pieces can nest.
enum { FG_OWNER_ANNOUNCED = 1, FG_FIRST_OTHER_OWNER };

// From now on, all blocks are kept in order.
void fg_pieces_activate(const fg_heap_actor *actor);

// Once nesting is active, the blocks of the table are added here too, with owner 0.
fg_block_id fg_pieces_add(const fg_heap_actor *actor, const fg_allocation *allocation,
                          uint32_t owner);

// The owner's piece at `address`, or 0. For owner 0, the innermost of anyone's.
fg_block_id fg_pieces_find(const fg_heap *heap, uintptr_t address, uint32_t owner);

// Ends a piece. Its memory is remembered as freed until it is used again.
void fg_pieces_free(const fg_heap_actor *actor, fg_block_id id);

// Frees all that an owner has outside a range, cutting the pieces that straddle its ends.
void fg_pieces_trim(const fg_heap_actor *actor, uint32_t owner, uintptr_t start, uintptr_t end);

// Ends the pieces in memory that has been unmapped.
void fg_pieces_unmap(const fg_heap_actor *actor, uintptr_t start, uintptr_t end);

// Once nesting is active, this comes before a block of the table is retired.
void fg_pieces_end_block(const fg_heap_actor *actor, fg_block_id id);

// The bytes that a counted block is charged with.
static inline size_t fg_pieces_own_size(const fg_heap *heap, fg_block_id id)
{
    const fg_nesting *nesting = &heap->nesting;
    size_t lent = id < nesting->nests.count ? nesting->nests.items[id].lent : 0;
    return fg_heap_block(heap, id)->size - lent;
}

#endif
