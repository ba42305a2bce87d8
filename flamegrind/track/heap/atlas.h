// The heap's blocks at one moment, sorted, for finding the block that an address is in.
#ifndef FG_TRACK_ATLAS_H
#define FG_TRACK_ATLAS_H

#include "track/heap/blocks.h"

enum { FG_ATLAS_NONE = UINT32_MAX };

typedef struct {
    uintptr_t start;
    fg_block_id id;
    uint32_t parent; // the entry that it starts in, or FG_ATLAS_NONE
} fg_atlas_entry;

// A stretch of addresses with no wide gap between blocks, divided into cells of one size.
typedef struct {
    uintptr_t start, end;
    size_t first_cell;
    unsigned cell_bits;
} fg_atlas_region;

typedef struct {
    const fg_block *records;
    fg_atlas_entry *entries; // by address, and then from the outermost in
    uint32_t count;
    FG_ARRAY(fg_atlas_region) regions;
    fg_ids cells;          // the first entry that starts in each, or after it
    uintptr_t start, size; // of all regions together
} fg_atlas;

// The blocks must not change while it is in use.
void fg_atlas_init(fg_atlas *atlas, const fg_blocks *blocks);
void fg_atlas_release(fg_atlas *atlas);

static inline const fg_block *fg_atlas_block(const fg_atlas *atlas, uint32_t entry)
{
    return &atlas->records[atlas->entries[entry].id];
}

// Rules out most words at once.
static inline bool fg_atlas_may_hold(const fg_atlas *atlas, uintptr_t address)
{
    return address - atlas->start < atlas->size;
}

// The innermost entry that holds `address`, or FG_ATLAS_NONE.
uint32_t fg_atlas_find(const fg_atlas *atlas, uintptr_t address);

// The first entry that starts at or after `address`, or the count.
uint32_t fg_atlas_first_from(const fg_atlas *atlas, uintptr_t address);

#endif
