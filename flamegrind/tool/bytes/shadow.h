// What is known about the program's memory, by address. Each part of a chunk is only made when it
// is needed, so memory that the program never touches costs next to nothing.
#ifndef FG_TOOL_SHADOW_H
#define FG_TOOL_SHADOW_H

#include "tool/compat.h"
#include "track/heap/blocks.h"

// Blocks start at multiples of a granule, so no two have bytes in the same one.
enum { FG_SHADOW_BITS = 14, FG_SHADOW_SIZE = 1 << FG_SHADOW_BITS, FG_GRANULE = 8 };

// A region has the chunks of 1 GiB. Addresses have at most 48 bits.
enum { FG_REGION_BITS = 30, FG_REGIONS = 1 << (48 - FG_REGION_BITS) };

typedef struct {
    fg_block_id *owners; // by granule; NULL if `owner` has them all
    uint64_t *touched;   // for use.c: a bit for each byte
    uint32_t *lines;     // for line_uses.c: the first use of each cache line
    fg_block_id owner;
    uint32_t serial; // for line_uses.c
} fg_shadow;

extern fg_shadow *fg_shadow_regions[FG_REGIONS];

// By fg_shadow_hint: 0 if no access that starts in such a chunk can reach a block, and otherwise
// FG_SHADOW_HINT.
enum { FG_SHADOW_HINT = 2 * sizeof(Addr) };
extern uint8_t fg_shadow_hints[1 << 20];

static inline size_t fg_shadow_hint(Addr address)
{
    return (address >> FG_SHADOW_BITS) % sizeof fg_shadow_hints;
}

static inline fg_shadow **fg_shadow_region(Addr address)
{
    return &fg_shadow_regions[(address >> FG_REGION_BITS) % FG_REGIONS];
}

static inline fg_shadow *fg_shadow_at(Addr address)
{
    enum { CHUNKS = 1 << (FG_REGION_BITS - FG_SHADOW_BITS) };
    fg_shadow **region = fg_shadow_region(address);
    if (!*region)
        *region = fg_host_allocate(CHUNKS * sizeof **region);
    return &(*region)[(address >> FG_SHADOW_BITS) % CHUNKS];
}

// How many of `size` bytes lie in the same multiple of `unit` as the first.
static inline size_t fg_shadow_step(Addr address, size_t size, size_t unit)
{
    return FG_MIN(size, unit - address % unit);
}

// The block that has the address's granule, or 0.
static inline fg_block_id fg_shadow_owner(const fg_shadow *chunk, Addr address)
{
    return chunk->owners ? chunk->owners[address % FG_SHADOW_SIZE / FG_GRANULE] : chunk->owner;
}

// Gives a range to a block, or to 0. Any other block that has a part of it is evicted first, which
// must take all of its range away. `evict` may be NULL.
void fg_shadow_assign(Addr address, size_t size, fg_block_id id, void (*evict)(fg_block_id));

// The bits for `size` bytes, at least one, which lie within one multiple of 64.
static inline uint64_t fg_shadow_mask(Addr address, size_t size)
{
    return UINT64_MAX >> (64 - size) % 64 << address % 64;
}

#endif
