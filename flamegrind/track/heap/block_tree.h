// Blocks in order of address, and those at one address from the outermost in. Only programs with
// custom allocators pay for it. All zeros is an empty tree.
#ifndef FG_TRACK_BLOCK_TREE_H
#define FG_TRACK_BLOCK_TREE_H

#include "track/heap/blocks.h"

typedef struct {
    uintptr_t address;
    uint32_t depth; // 1 for a block that is inside no other; 0 if it is not in the tree
    fg_block_id children[2];
} fg_block_tree_node;

// A treap, whose priorities are hashes of the ids.
typedef struct {
    FG_ARRAY(fg_block_tree_node) nodes; // by block
    fg_block_id root;
} fg_block_tree;

// No other block may have that address and depth.
void fg_block_tree_insert(fg_block_tree *tree, fg_block_id id, uintptr_t address, uint32_t depth);
void fg_block_tree_remove(fg_block_tree *tree, fg_block_id id);

static inline uint32_t fg_block_tree_depth(const fg_block_tree *tree, fg_block_id id)
{
    return id < tree->nodes.count ? tree->nodes.items[id].depth : 0;
}

// The last block that starts at or before `address`, or 0.
fg_block_id fg_block_tree_last(const fg_block_tree *tree, uintptr_t address);

// The first block that starts after `address`, or at it with `depth` or more, or 0.
fg_block_id fg_block_tree_first(const fg_block_tree *tree, uintptr_t address, uint32_t depth);

#endif
