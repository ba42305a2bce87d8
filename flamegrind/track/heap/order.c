#include "track/heap/order.h"

#include "base/hash.h"

static bool is_before(const fg_order_node *node, uintptr_t address, uint32_t depth)
{
    return node->address < address || (node->address == address && node->depth < depth);
}

static bool outranks(fg_block_id a, fg_block_id b)
{
    return fg_hash_number(a) > fg_hash_number(b);
}

void fg_order_insert(fg_order *order, fg_block_id id, uintptr_t address, uint32_t depth)
{
    if (id >= order->nodes.count)
        FG_RESIZE(&order->nodes, (size_t)id + 1);
    fg_order_node *nodes = order->nodes.items;
    fg_block_id *link = &order->root;
    while (*link && outranks(*link, id))
        link = &nodes[*link].children[is_before(&nodes[*link], address, depth)];

    // The new node takes this place, and what was there is split between its two sides.
    fg_block_id rest = *link;
    *link = id;
    nodes[id] = (fg_order_node){address, depth, {0, 0}};
    fg_block_id *sides[2] = {&nodes[id].children[0], &nodes[id].children[1]};
    while (rest) {
        bool goes_left = is_before(&nodes[rest], address, depth);
        *sides[!goes_left] = rest;
        sides[!goes_left] = &nodes[rest].children[goes_left];
        rest = nodes[rest].children[goes_left];
    }
    *sides[0] = *sides[1] = 0;
}

void fg_order_remove(fg_order *order, fg_block_id id)
{
    fg_order_node *nodes = order->nodes.items;
    fg_block_id *link = &order->root;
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
    nodes[id] = (fg_order_node){0};
}

fg_block_id fg_order_last(const fg_order *order, uintptr_t address)
{
    fg_block_id found = 0;
    for (fg_block_id id = order->root; id;) {
        bool fits = order->nodes.items[id].address <= address;
        found = fits ? id : found;
        id = order->nodes.items[id].children[fits];
    }
    return found;
}

fg_block_id fg_order_first(const fg_order *order, uintptr_t address, uint32_t depth)
{
    fg_block_id found = 0;
    for (fg_block_id id = order->root; id;) {
        bool is_early = is_before(&order->nodes.items[id], address, depth);
        found = is_early ? found : id;
        id = order->nodes.items[id].children[is_early];
    }
    return found;
}
