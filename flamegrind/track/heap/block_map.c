#include "track/heap/block_map.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, WIDE_GAP = 1 << 22 };

static void collect(fg_block_map *map, const fg_blocks *blocks)
{
    for (size_t id = 1; id < blocks->records.count; id++)
        map->count += !!map->records[id].address;
    map->entries = fg_host_resize(NULL, map->count * sizeof *map->entries);
    fg_block_map_entry *entry = map->entries;
    for (fg_block_id id = 1; id < blocks->records.count; id++)
        if (map->records[id].address)
            *entry++ = (fg_block_map_entry){map->records[id].address, id, FG_BLOCK_MAP_NONE};
}

// A radix sort, on only the bits that differ.
static void sort_by_address(fg_block_map *map)
{
    uint64_t differing = 0;
    for (uint32_t i = 1; i < map->count; i++)
        differing |= map->entries[i].start ^ map->entries[0].start;
    fg_block_map_entry *to = fg_host_resize(NULL, map->count * sizeof *to);
    uint32_t *next = fg_host_resize(NULL, DIGITS * sizeof *next);
    while (differing) {
        unsigned shift = (unsigned)__builtin_ctzll(differing);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        fg_block_map_entry *from = map->entries;
        fg_fill(next, 0, DIGITS * sizeof *next);
        for (uint32_t i = 0; i < map->count; i++)
            next[(from[i].start >> shift) % DIGITS]++;
        for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
            sum += next[digit];
            next[digit] = sum - next[digit];
        }
        for (uint32_t i = 0; i < map->count; i++)
            to[next[(from[i].start >> shift) % DIGITS]++] = from[i];
        map->entries = to;
        to = from;
    }
    fg_host_release(next);
    fg_host_release(to);
}

// For two blocks at one address.
static bool is_inside(const fg_block *a, const fg_block *b)
{
    if (a->size != b->size)
        return a->size < b->size;
    return a->layer != b->layer ? a->layer > b->layer : a->birth > b->birth;
}

static void sort_ties(fg_block_map *map)
{
    fg_block_map_entry *entries = map->entries;
    for (uint32_t i = 1; i < map->count; i++) {
        for (uint32_t j = i; j && entries[j - 1].start == entries[j].start &&
                             is_inside(fg_block_map_block(map, j - 1), fg_block_map_block(map, j));
             j--) {
            fg_block_id id = entries[j].id;
            entries[j].id = entries[j - 1].id;
            entries[j - 1].id = id;
        }
    }
}

static uint32_t climb_to(const fg_block_map *map, uint32_t entry, uintptr_t address)
{
    while (entry != FG_BLOCK_MAP_NONE && fg_block_end(fg_block_map_block(map, entry)) <= address)
        entry = map->entries[entry].parent;
    return entry;
}

// Adds the region that starts with an entry, with about a cell for each. Returns the next entry.
static uint32_t add_region(fg_block_map *map, uint32_t first)
{
    fg_block_map_entry *entries = map->entries;
    fg_block_map_region region = {entries[first].start, entries[first].start, map->cells.count, 0};
    uint32_t end = first;
    for (; end < map->count; end++) {
        uintptr_t start = entries[end].start;
        if (start < region.end)
            entries[end].parent = climb_to(map, end - 1, start);
        else if (start - region.end > WIDE_GAP)
            break;
        region.end = FG_MAX(region.end, fg_block_end(fg_block_map_block(map, end)));
    }
    uintptr_t last = region.end - 1 - region.start;
    while (last >> region.cell_bits > end - first)
        region.cell_bits++;
    uint32_t entry = first;
    for (size_t cell = 0; cell <= (last >> region.cell_bits) + 1; cell++) {
        while (entry < end && (entries[entry].start - region.start) >> region.cell_bits < cell)
            entry++;
        FG_PUSH(&map->cells, entry);
    }
    FG_PUSH(&map->regions, region);
    return end;
}

void fg_block_map_init(fg_block_map *map, const fg_blocks *blocks)
{
    *map = (fg_block_map){.records = blocks->records.items};
    collect(map, blocks);
    sort_by_address(map);
    sort_ties(map);
    FG_RESERVE(&map->cells, map->count);
    for (uint32_t entry = 0; entry < map->count;) {
        entry = add_region(map, entry);
        map->start = map->regions.items[0].start;
        map->size = FG_LAST(&map->regions).end - map->start;
    }
}

void fg_block_map_release(fg_block_map *map)
{
    fg_host_release(map->entries);
    FG_RELEASE(&map->regions);
    FG_RELEASE(&map->cells);
}

static uint32_t first_from(const fg_block_map *map, uint32_t low, uint32_t high, uintptr_t address)
{
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (map->entries[middle].start < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t fg_block_map_first_from(const fg_block_map *map, uintptr_t address)
{
    return first_from(map, 0, map->count, address);
}

uint32_t fg_block_map_find(const fg_block_map *map, uintptr_t address)
{
    if (!fg_block_map_may_hold(map, address))
        return FG_BLOCK_MAP_NONE;
    const fg_block_map_region *region = map->regions.items;
    for (size_t count = map->regions.count; count > 1; count -= count / 2)
        if (region[count / 2].start <= address)
            region += count / 2;
    if (address >= region->end)
        return FG_BLOCK_MAP_NONE;
    const uint32_t *cell =
        &map->cells.items[region->first_cell + ((address - region->start) >> region->cell_bits)];
    return climb_to(map, first_from(map, cell[0], cell[1], address + 1) - 1, address);
}
