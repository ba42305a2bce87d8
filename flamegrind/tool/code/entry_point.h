// What the arguments of an allocator's entry point mean.
#ifndef FG_TOOL_ENTRY_POINT_H
#define FG_TOOL_ENTRY_POINT_H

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

#endif
