#include "track/heap/atlas.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, WIDE_GAP = 1 << 22 };

static void collect(fg_atlas *atlas, const fg_blocks *blocks)
{
    for (size_t id = 1; id < blocks->records.count; id++)
        atlas->count += !!atlas->records[id].address;
    atlas->entries = fg_host_resize(NULL, atlas->count * sizeof *atlas->entries);
    fg_atlas_entry *entry = atlas->entries;
    for (fg_block_id id = 1; id < blocks->records.count; id++)
        if (atlas->records[id].address)
            *entry++ = (fg_atlas_entry){atlas->records[id].address, id, FG_ATLAS_NONE};
}

// A radix sort, on only the bits that differ.
static void sort_by_address(fg_atlas *atlas)
{
    uint64_t differing = 0;
    for (uint32_t i = 1; i < atlas->count; i++)
        differing |= atlas->entries[i].start ^ atlas->entries[0].start;
    fg_atlas_entry *to = fg_host_resize(NULL, atlas->count * sizeof *to);
    uint32_t *next = fg_host_resize(NULL, DIGITS * sizeof *next);
    while (differing) {
        unsigned shift = (unsigned)__builtin_ctzll(differing);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        fg_atlas_entry *from = atlas->entries;
        fg_fill(next, 0, DIGITS * sizeof *next);
        for (uint32_t i = 0; i < atlas->count; i++)
            next[(from[i].start >> shift) % DIGITS]++;
        for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
            sum += next[digit];
            next[digit] = sum - next[digit];
        }
        for (uint32_t i = 0; i < atlas->count; i++)
            to[next[(from[i].start >> shift) % DIGITS]++] = from[i];
        atlas->entries = to;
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

static void sort_ties(fg_atlas *atlas)
{
    fg_atlas_entry *entries = atlas->entries;
    for (uint32_t i = 1; i < atlas->count; i++) {
        for (uint32_t j = i; j && entries[j - 1].start == entries[j].start &&
                             is_inside(fg_atlas_block(atlas, j - 1), fg_atlas_block(atlas, j));
             j--) {
            fg_block_id id = entries[j].id;
            entries[j].id = entries[j - 1].id;
            entries[j - 1].id = id;
        }
    }
}

static uint32_t climb_to(const fg_atlas *atlas, uint32_t entry, uintptr_t address)
{
    while (entry != FG_ATLAS_NONE && fg_block_end(fg_atlas_block(atlas, entry)) <= address)
        entry = atlas->entries[entry].parent;
    return entry;
}

// Adds the region that starts with an entry, with about a cell for each. Returns the next entry.
static uint32_t add_region(fg_atlas *atlas, uint32_t first)
{
    fg_atlas_entry *entries = atlas->entries;
    fg_atlas_region region = {entries[first].start, entries[first].start, atlas->cells.count, 0};
    uint32_t end = first;
    for (; end < atlas->count; end++) {
        uintptr_t start = entries[end].start;
        if (start < region.end)
            entries[end].parent = climb_to(atlas, end - 1, start);
        else if (start - region.end > WIDE_GAP)
            break;
        region.end = FG_MAX(region.end, fg_block_end(fg_atlas_block(atlas, end)));
    }
    uintptr_t last = region.end - 1 - region.start;
    while (last >> region.cell_bits > end - first)
        region.cell_bits++;
    uint32_t entry = first;
    for (size_t cell = 0; cell <= (last >> region.cell_bits) + 1; cell++) {
        while (entry < end && (entries[entry].start - region.start) >> region.cell_bits < cell)
            entry++;
        FG_PUSH(&atlas->cells, entry);
    }
    FG_PUSH(&atlas->regions, region);
    return end;
}

void fg_atlas_init(fg_atlas *atlas, const fg_blocks *blocks)
{
    *atlas = (fg_atlas){.records = blocks->records.items};
    collect(atlas, blocks);
    sort_by_address(atlas);
    sort_ties(atlas);
    FG_RESERVE(&atlas->cells, atlas->count);
    for (uint32_t entry = 0; entry < atlas->count;) {
        entry = add_region(atlas, entry);
        atlas->start = atlas->regions.items[0].start;
        atlas->size = FG_LAST(&atlas->regions).end - atlas->start;
    }
}

void fg_atlas_release(fg_atlas *atlas)
{
    fg_host_release(atlas->entries);
    FG_RELEASE(&atlas->regions);
    FG_RELEASE(&atlas->cells);
}

static uint32_t first_from(const fg_atlas *atlas, uint32_t low, uint32_t high, uintptr_t address)
{
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (atlas->entries[middle].start < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t fg_atlas_first_from(const fg_atlas *atlas, uintptr_t address)
{
    return first_from(atlas, 0, atlas->count, address);
}

uint32_t fg_atlas_find(const fg_atlas *atlas, uintptr_t address)
{
    if (!fg_atlas_may_hold(atlas, address))
        return FG_ATLAS_NONE;
    const fg_atlas_region *region = atlas->regions.items;
    for (size_t count = atlas->regions.count; count > 1; count -= count / 2)
        if (region[count / 2].start <= address)
            region += count / 2;
    if (address >= region->end)
        return FG_ATLAS_NONE;
    const uint32_t *cell =
        &atlas->cells.items[region->first_cell + ((address - region->start) >> region->cell_bits)];
    return climb_to(atlas, first_from(atlas, cell[0], cell[1], address + 1) - 1, address);
}
