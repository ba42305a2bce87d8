// Counts mapped memory as heap blocks, which can be unmapped or moved in part. A heap has either
// these or allocators' blocks.
#ifndef FG_TRACK_PAGES_H
#define FG_TRACK_PAGES_H

#include "track/heap/heap.h"

// Replaces whatever was mapped there.
void fg_pages_map(const fg_heap_actor *actor, fg_context_id context, uintptr_t start, size_t size);

void fg_pages_unmap(const fg_heap_actor *actor, uintptr_t start, size_t size);

// The pages keep their stacks. The two ranges do not overlap.
void fg_pages_move(const fg_heap_actor *actor, uintptr_t from, uintptr_t to, size_t size);

#endif
