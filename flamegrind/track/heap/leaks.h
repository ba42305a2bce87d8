// Sorts live blocks into Memcheck's four classes, by following every word that could be a pointer.
#ifndef FG_TRACK_LEAKS_H
#define FG_TRACK_LEAKS_H

#include "track/export.h"
#include "track/heap/block_map.h"
#include "track/heap/ranges.h"

// Who keeps the blocks that a stack allocates. The runtime has pointers where there are no roots.
typedef enum {
    FG_HELD_BY_PROGRAM = 1,
    FG_HELD_BY_RUNTIME, // they are reachable
    FG_HELD_BY_THREAD   // the same, unless a living thread points into them
} fg_holder;

// What the search needs to know about the process.
typedef struct {
    // The first part of a range that can be read and may hold pointers. Empty if there is none.
    fg_range (*readable)(fg_range range);
    bool (*is_vtable)(uintptr_t address);
    fg_holder (*holder)(fg_context_id context);
    // For a block with a note: how far past its size the program has been told that it may write.
    size_t (*slack)(fg_block_id id);
} fg_leak_host;

typedef struct {
    const fg_heap *heap;
    const fg_leak_host *host;
    fg_block_map map;
    uint8_t *states; // by entry
    fg_ids pending;  // entries whose contents are to be followed
    uint8_t source;  // the state of what is being read
    uint32_t leader; // the lost block whose dependants are being found
} fg_leaks;

// The heap must not change until the search is finished.
void fg_leaks_begin(fg_leaks *search, const fg_heap *heap, const fg_leak_host *host);

void fg_leaks_add_register(fg_leaks *search, uintptr_t value);

// Memory in which all is a root but blocks and freed pieces.
void fg_leaks_add_memory(fg_leaks *search, fg_range range);

// Memory in which all is a root.
void fg_leaks_add_stack(fg_leaks *search, fg_range range);

// Whether malloc or the like has a live block in a range.
bool fg_leaks_has_block(const fg_leaks *search, fg_range range);

// Adds the classes and `leaked` to the extras, and releases the search.
void fg_leaks_finish(fg_leaks *search, fg_export_extras *extras);

#endif
