// The functions that are allocator entry points, and what their arguments mean.
#ifndef FG_TOOL_ALLOCATORS_H
#define FG_TOOL_ALLOCATORS_H

#include "track/heap/blocks.h"

// Arguments are numbered from 1, and 0 means that there is none.
typedef struct {
    const char *symbol;
    fg_layer layer;
    uint8_t size;     // without one, the function only frees; without a block too, it only wraps
    uint8_t count;    // multiplies the size
    uint8_t block;    // to free or resize
    uint8_t result;   // points to where the new block is stored; the function then returns 0
    bool is_in_place; // it returns the block's size, not an address
    uint32_t owner;   // of a custom allocator's pieces
} fg_allocator;

// The allocator with that symbol, or NULL.
const fg_allocator *fg_allocators_find(const char *symbol);

// Which of two that share an address names the frame.
bool fg_allocators_is_better(const fg_allocator *allocator, const fg_allocator *other);

#endif
