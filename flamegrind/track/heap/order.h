// Blocks in order of address, and those at one address from the outermost in. Only programs with
// custom allocators pay for it. All zeros is an empty order.
#ifndef FG_TRACK_ORDER_H
#define FG_TRACK_ORDER_H

#include "track/heap/blocks.h"

typedef struct {
    uintptr_t address;
    uint32_t depth; // 1 for a block that is inside no other; 0 if it is not in the order
    fg_block_id children[2];
} fg_order_node;

// A treap, whose priorities are hashes of the ids.
typedef struct {
    FG_ARRAY(fg_order_node) nodes; // by block
    fg_block_id root;
} fg_order;

// No other block may have that address and depth.
void fg_order_insert(fg_order *order, fg_block_id id, uintptr_t address, uint32_t depth);
void fg_order_remove(fg_order *order, fg_block_id id);

static inline uint32_t fg_order_depth(const fg_order *order, fg_block_id id)
{
    return id < order->nodes.count ? order->nodes.items[id].depth : 0;
}

// The last block that starts at or before `address`, or 0.
fg_block_id fg_order_last(const fg_order *order, uintptr_t address);

// The first block that starts after `address`, or at it with `depth` or more, or 0.
fg_block_id fg_order_first(const fg_order *order, uintptr_t address, uint32_t depth);

#endif
