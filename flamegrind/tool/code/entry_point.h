// What the arguments of an allocator's entry point mean.
#ifndef FG_TOOL_ENTRY_POINT_H
#define FG_TOOL_ENTRY_POINT_H

#include "tool/arch.h"
#include "tool/state.h"

// What a function does, if the arguments for a size and a block do not say.
typedef enum {
    FG_ROLE_PLAIN,
    FG_ROLE_STRING,       // allocates a string, which tells its size
    FG_ROLE_ALWAYS_FREES, // resizes a block, and frees it even if that fails
    FG_ROLE_USABLE_SIZE,  // returns how much of the block in argument 1 the program may use
    FG_ROLE_DESTROY_HEAP, // frees all of a heap's blocks
    FG_ROLE_DELETE_HEAP,  // ends a heap, and leaves its blocks live
    FG_ROLE_DEFAULT_HEAP, // makes it the one that the thread's plain calls use
    FG_ROLE_NAME_HEAP,    // returns another handle for it
} fg_entry_role;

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
    uint8_t usable;   // points to where the new block's usable size is stored
    uint8_t heap;     // one of several that the allocator can free as a whole
    uint8_t buffer;   // unless it is null, it is used and nothing is allocated
    fg_entry_role role;
} fg_allocator;

// The value of one of those, while the running thread is at the entry point. 0 if there is none.
static inline UWord fg_entry_argument(unsigned number)
{
    return number ? fg_arch_argument(fg_state.guest, number - 1) : 0;
}

#endif
