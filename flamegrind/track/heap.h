// Heap figures by allocating stack, the exact peak, and live bytes over time.
// All zeros is an empty heap.
#ifndef FG_TRACK_HEAP_H
#define FG_TRACK_HEAP_H

#include "profile/profile.h"
#include "track/blocks.h"

// One allocating stack. Few contexts allocate, so these figures are kept apart from them.
typedef struct {
    uint64_t live;
    // A new peak only advances the heap's epoch. A site saves its share before it next changes.
    uint64_t live_at_peak, epoch;
    uint64_t alloc, lifetime, temporary, reallocs;
    fg_context_id context;
    uint64_t allocs[FG_SIZE_CLASSES];
} fg_heap_site;

typedef struct {
    fg_blocks blocks;
    FG_ARRAY(fg_heap_site) sites; // site 0 is not used
    fg_map site_ids;              // by context
    uint64_t live, peak, peak_time, epoch;
    FG_ARRAY(fg_heap_point) points; // evenly thinned whenever there are too many
    FG_ARRAY(fg_holding) holdings;
    uint64_t next_point_time, point_interval;
} fg_heap;

// The last block that a thread allocated.
typedef struct {
    fg_block_id id;
    uint64_t birth;
} fg_heap_latest;

typedef struct {
    fg_context_id context; // 0: track the block, but count nothing
    uintptr_t address;
    size_t size;
    fg_layer layer;
    bool is_resize;
} fg_allocation;

unsigned fg_heap_size_class(uint64_t size);

void fg_heap_allocate(fg_heap *heap, const fg_allocation *allocation, fg_heap_latest *latest,
                      uint64_t now);

// Ends a block that has been unlinked.
void fg_heap_retire(fg_heap *heap, fg_block_id id, const fg_heap_latest *latest, uint64_t now);

static inline uint64_t fg_heap_site_peak(const fg_heap *heap, const fg_heap_site *site)
{
    return site->epoch == heap->epoch ? site->live_at_peak : site->live;
}

// Zeroes every figure. Live blocks stay known, but are no longer counted.
void fg_heap_zero(fg_heap *heap);

void fg_heap_release(fg_heap *heap);

#endif
