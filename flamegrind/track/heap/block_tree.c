#include "track/heap/block_tree.h"

#include "base/hash.h"

static bool is_before(const fg_block_tree_node *node, uintptr_t address, uint32_t depth)
{
    return node->address < address || (node->address == address && node->depth < depth);
}

static bool outranks(fg_block_id a, fg_block_id b)
{
    return fg_hash_number(a) > fg_hash_number(b);
}

void fg_block_tree_insert(fg_block_tree *tree, fg_block_id id, uintptr_t address, uint32_t depth)
{
    if (id >= tree->nodes.count)
        FG_RESIZE(&tree->nodes, (size_t)id + 1);
    fg_block_tree_node *nodes = tree->nodes.items;
    fg_block_id *link = &tree->root;
    while (*link && outranks(*link, id))
        link = &nodes[*link].children[is_before(&nodes[*link], address, depth)];

    // The new node takes this place, and what was there is split between its two sides.
    fg_block_id rest = *link;
    *link = id;
    nodes[id] = (fg_block_tree_node){address, depth, {0, 0}};
    fg_block_id *sides[2] = {&nodes[id].children[0], &nodes[id].children[1]};
    while (rest) {
        bool goes_left = is_before(&nodes[rest], address, depth);
        *sides[!goes_left] = rest;
        sides[!goes_left] = &nodes[rest].children[goes_left];
        rest = nodes[rest].children[goes_left];
    }
    *sides[0] = *sides[1] = 0;
}

void fg_block_tree_remove(fg_block_tree *tree, fg_block_id id)
{
    fg_block_tree_node *nodes = tree->nodes.items;
    fg_block_id *link = &tree->root;
    while (*link != id)
        link = &nodes[*link].children[is_before(&nodes[*link], nodes[id].address, nodes[id].depth)];

    fg_block_id *sides = nodes[id].children;
    while (sides[0] && sides[1]) {
        bool takes_right = outranks(sides[1], sides[0]);
        *link = sides[takes_right];
        link = &nodes[*link].children[!takes_right];
        sides[takes_right] = *link;
    }
    *link = sides[0] | sides[1];
    nodes[id] = (fg_block_tree_node){0};
}

fg_block_id fg_block_tree_last(const fg_block_tree *tree, uintptr_t address)
{
    fg_block_id found = 0;
    for (fg_block_id id = tree->root; id;) {
        bool fits = tree->nodes.items[id].address <= address;
        found = fits ? id : found;
        id = tree->nodes.items[id].children[fits];
    }
    return found;
}

fg_block_id fg_block_tree_first(const fg_block_tree *tree, uintptr_t address, uint32_t depth)
{
    fg_block_id found = 0;
    for (fg_block_id id = tree->root; id;) {
        bool is_early = is_before(&tree->nodes.items[id], address, depth);
        found = is_early ? found : id;
        id = tree->nodes.items[id].children[is_early];
    }
    return found;
}
