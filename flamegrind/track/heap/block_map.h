// The heap's blocks at one moment, sorted, for finding the block that an address is in.
#ifndef FG_TRACK_BLOCK_MAP_H
#define FG_TRACK_BLOCK_MAP_H

#include "track/heap/blocks.h"

enum { FG_BLOCK_MAP_NONE = UINT32_MAX };

typedef struct {
    uintptr_t start;
    fg_block_id id;
    uint32_t parent; // the entry that it starts in, or FG_BLOCK_MAP_NONE
} fg_block_map_entry;

// A stretch of addresses with no wide gap between blocks, divided into cells of one size.
typedef struct {
    uintptr_t start, end;
    size_t first_cell;
    unsigned cell_bits;
} fg_block_map_region;

typedef struct {
    const fg_block *records;
    fg_block_map_entry *entries; // by address, and then from the outermost in
    uint32_t count;
    FG_ARRAY(fg_block_map_region) regions;
    fg_ids cells;          // the first entry that starts in each, or after it
    uintptr_t start, size; // of all regions together
} fg_block_map;

// The blocks must not change while it is in use.
void fg_block_map_init(fg_block_map *map, const fg_blocks *blocks);
void fg_block_map_release(fg_block_map *map);

static inline const fg_block *fg_block_map_block(const fg_block_map *map, uint32_t entry)
{
    return &map->records[map->entries[entry].id];
}

// Rules out most words at once.
static inline bool fg_block_map_may_hold(const fg_block_map *map, uintptr_t address)
{
    return address - map->start < map->size;
}

// The innermost entry that holds `address`, or FG_BLOCK_MAP_NONE.
uint32_t fg_block_map_find(const fg_block_map *map, uintptr_t address);

// The first entry that starts at or after `address`, or the count.
uint32_t fg_block_map_first_from(const fg_block_map *map, uintptr_t address);

#endif
