// Heap figures by allocating stack, the exact peak, and live bytes over time.
// All zeros is an empty heap.
#ifndef FG_TRACK_HEAP_H
#define FG_TRACK_HEAP_H

#include "profile/profile.h"
#include "track/heap/block_tree.h"

// One allocating stack. Few contexts allocate, so these figures are kept apart from them.
typedef struct {
    uint64_t live;
    // A new peak only advances the heap's epoch. A site saves its share before it next changes.
    uint64_t live_at_peak, epoch;
    uint64_t alloc, lifetime, temporary, reallocs;
    fg_context_id context;
    uint64_t allocs[FG_SIZE_CLASSES];
} fg_heap_site;

// How a block lies among others: see pieces.h.
typedef struct {
    fg_block_id parent;
    uint32_t owner;
    fg_block_id previous, next; // among its owner's
    size_t lent, most_lent;     // its bytes that count as its pieces'
    size_t older_freed; // its bytes that are in the heap's `older_freed` already, as its pieces'
} fg_nest;

typedef struct {
    bool is_active; // there has been a piece
    fg_block_tree by_address;
    FG_ARRAY(fg_nest) nests; // by block
    fg_ids first_pieces;     // by owner
} fg_nesting;

// Hears of each block while its record is whole.
typedef struct {
    void (*begin)(fg_block_id id, bool is_resize);
    void (*end)(fg_block_id id);
    void (*at_request)(void); // a thread is about to enter an allocator, or to leave it
} fg_heap_observer;

typedef struct {
    fg_blocks blocks;
    FG_ARRAY(fg_heap_site) sites; // site 0 is not used
    fg_ids site_ids;              // by context
    uint64_t live, peak, peak_time, epoch;
    uint64_t lent, lent_at_peak;    // of equal totals, the one with most in pieces is the peak
    FG_ARRAY(fg_heap_point) points; // evenly thinned whenever there are too many
    FG_ARRAY(fg_holding) holdings;
    uint64_t change_time, next_point_time;
    unsigned doublings;   // of the interval between points
    bool has_endless;     // some allocations were only counted, and have no record
    uint64_t older_freed; // bytes of the blocks that were live when the figures were last zeroed
    fg_nesting nesting;
    const fg_heap_observer *observer; // or NULL
} fg_heap;

// The last block that a thread allocated.
typedef struct {
    fg_block_id id;
    uint64_t birth;
} fg_heap_latest;

// A thread that acts on the heap, and when.
typedef struct {
    fg_heap *heap;
    fg_heap_latest *latest;
    uint64_t now;
} fg_heap_actor;

typedef struct {
    fg_context_id context; // 0: track the block, but count nothing
    uintptr_t address;
    size_t size;
    fg_layer layer;
    bool is_resize;
} fg_allocation;

static inline unsigned fg_heap_size_class(uint64_t size)
{
    if (size <= 16)
        return 0;
    unsigned bits = 64 - (unsigned)__builtin_clzll(size - 1);
    return FG_MIN((bits - 3) / 2, FG_SIZE_CLASSES - 1U);
}

static inline fg_block *fg_heap_block(const fg_heap *heap, fg_block_id id)
{
    return &heap->blocks.records.items[id];
}

// Whether it was live when the figures were last zeroed.
static inline bool fg_heap_is_older(const fg_block *block)
{
    return !block->site && !block->birth && block->layer != FG_LAYER_FREED;
}

// Counts a block and makes its record, which the caller must make findable.
fg_block_id fg_heap_allocate(const fg_heap_actor *actor, const fg_allocation *allocation);

// Counts an allocation whose end cannot be seen, as in a heap with a collector. It is never live.
void fg_heap_count(fg_heap *heap, fg_context_id context, size_t size);

// Ends a block that can no longer be found.
void fg_heap_retire(const fg_heap_actor *actor, fg_block_id id);

// Changes a site's live bytes, with no allocation or free. It must not make a new peak.
void fg_heap_adjust(const fg_heap_actor *actor, uint32_t site, int64_t bytes);

static inline uint64_t fg_heap_site_peak(const fg_heap *heap, const fg_heap_site *site)
{
    return site->epoch == heap->epoch ? site->live_at_peak : site->live;
}

// Zeroes every figure. Live blocks stay known, as born at time 0, but are no longer counted.
void fg_heap_zero(fg_heap *heap);

void fg_heap_release(fg_heap *heap);

#endif
