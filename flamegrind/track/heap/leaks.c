#include "track/heap/leaks.h"

#include "track/heap/pieces.h"

// While roots are followed, a state only ever rises from UNREACHED to POSSIBLE and REACHABLE.
enum { UNREACHED, POSSIBLE, REACHABLE, DEFINITE, INDIRECT, FREED };

enum { WORD = sizeof(uintptr_t) };

static bool read_word(const fg_leaks *search, uintptr_t address, uintptr_t *word)
{
    if (address % WORD)
        return false;
    fg_range range = search->host->readable((fg_range){address, address + WORD});
    if (range.start < range.end)
        *word = *(const uintptr_t *)address;
    return range.start < range.end;
}

// Whether a pointer into a block is how a common idiom refers to all of it. These are the four
// that Memcheck accepts.
static bool is_idiom(const fg_leaks *search, const fg_block *block, uintptr_t pointer)
{
    size_t offset = pointer - block->address, rest = block->size - offset;
    uintptr_t first, other;
    if (offset % WORD || !read_word(search, block->address, &first))
        return false;
    bool follows_count = offset == WORD && first && rest % first == 0; // new[]
    bool follows_length = offset == sizeof(uint64_t) && first == rest; // SQLite
    bool is_old_string = offset == (size_t)3 * WORD &&                 // length, capacity
                         read_word(search, block->address + WORD, &other) && first <= other &&
                         other == rest - 1;
    return follows_count || follows_length || is_old_string ||
           (rest >= WORD && search->host->is_vtable(first) && read_word(search, pointer, &other) &&
            search->host->is_vtable(other)); // a base class that is not the first
}

// glibc's main arena is among its globals, and points to the headers of free chunks. A header
// starts in the last word of the block before it. The arena is known with no symbols by its empty
// bins: pairs of words that point to two words before themselves.
static bool is_arena_link(const fg_leaks *search, const fg_block *block, const uintptr_t *place)
{
    enum { ARENA_SIZE = 280 * WORD, ENOUGH_BINS = 4 };
    if (fg_block_end(block) - *place > WORD || *place % ((size_t)2 * WORD))
        return false;
    unsigned bins = 0;
    uintptr_t word, before = 0;
    for (uintptr_t at = (uintptr_t)place - ARENA_SIZE; at < (uintptr_t)place + ARENA_SIZE;
         at += WORD, before = word) {
        if (!read_word(search, at, &word))
            word = 0;
        bins += word == before && word == at - (size_t)3 * WORD;
    }
    return bins >= ENOUGH_BINS;
}

// The dynamic loader keeps the name of each symbol version next to its ELF hash. The hashes have 28
// bits, and so look like addresses in a heap of some tens of megabytes under Valgrind.
static bool is_version_hash(const fg_leaks *search, const uintptr_t *place)
{
    enum { HASH_BITS = 28, LONGEST_NAME = 64 };
    uintptr_t name;
    if (*place >> HASH_BITS || !read_word(search, (uintptr_t)(place - 1), &name) ||
        name > UINTPTR_MAX - LONGEST_NAME)
        return false;
    fg_range text = search->host->readable((fg_range){name, name + LONGEST_NAME});
    uint32_t hash = 0;
    for (uintptr_t at = text.start; at < text.end && *(const uint8_t *)at; at++) {
        hash = (hash << 4) + *(const uint8_t *)at;
        hash = (hash ^ (hash >> HASH_BITS << 4)) % (1U << HASH_BITS);
    }
    return hash == *place;
}

static void raise_state(fg_leaks *search, uint32_t entry, uint8_t state)
{
    // A piece in use keeps the blocks around it in use.
    for (; entry != FG_BLOCK_MAP_NONE && search->states[entry] < state;
         entry = search->map.entries[entry].parent) {
        search->states[entry] = state;
        FG_PUSH(&search->pending, entry);
    }
}

static void follow_lost(fg_leaks *search, uint32_t entry)
{
    uint8_t *state = &search->states[entry];
    if (*state == UNREACHED)
        FG_PUSH(&search->pending, entry);
    if (*state == UNREACHED || (*state == DEFINITE && entry != search->leader))
        *state = INDIRECT;
}

static inline void follow(fg_leaks *search, const uintptr_t *place, bool is_root)
{
    uintptr_t pointer = *place;
    uint32_t entry = fg_block_map_find(&search->map, pointer);
    while (entry != FG_BLOCK_MAP_NONE && search->states[entry] == FREED)
        entry = search->map.entries[entry].parent;
    if (entry == FG_BLOCK_MAP_NONE)
        return;
    if (search->source == DEFINITE) {
        follow_lost(search, entry);
        return;
    }
    if (search->states[entry] >= search->source)
        return;
    const fg_block *block = fg_block_map_block(&search->map, entry);
    if (is_root && ((pointer != block->address && is_arena_link(search, block, place)) ||
                    is_version_hash(search, place)))
        return;
    bool is_whole = pointer == block->address || is_idiom(search, block, pointer);
    raise_state(search, entry, is_whole ? search->source : POSSIBLE);
}

static void scan(fg_leaks *search, fg_range range, bool is_root)
{
    if (range.end - range.start < WORD)
        return;
    range = (fg_range){(range.start + WORD - 1) / WORD * WORD, range.end / WORD * WORD};
    while (range.start < range.end) {
        fg_range part = search->host->readable(range);
        if (part.start >= part.end)
            break;
        for (const uintptr_t *at = (const uintptr_t *)part.start; (uintptr_t)at < part.end; at++)
            if (fg_block_map_may_hold(&search->map, *at))
                follow(search, at, is_root);
        range.start = part.end;
    }
}

// Scans what the entries from `entry` on leave of a range.
static void scan_between(fg_leaks *search, fg_range range, uint32_t entry, bool is_root)
{
    const fg_block_map *map = &search->map;
    for (; entry < map->count && map->entries[entry].start < range.end; entry++) {
        if (map->entries[entry].start > range.start)
            scan(search, (fg_range){range.start, map->entries[entry].start}, is_root);
        range.start = FG_MAX(range.start, fg_block_end(fg_block_map_block(map, entry)));
    }
    if (range.start < range.end)
        scan(search, range, is_root);
}

static void follow_pending(fg_leaks *search)
{
    while (search->pending.count) {
        uint32_t entry = search->pending.items[--search->pending.count];
        const fg_block *block = fg_block_map_block(&search->map, entry);
        search->source = FG_MIN(search->states[entry], DEFINITE);
        size_t slack = block->has_note ? search->host->slack(search->map.entries[entry].id) : 0;
        scan_between(search,
                     (fg_range){block->address,
                                slack ? block->address + block->size + slack : fg_block_end(block)},
                     entry + 1, false);
    }
}

void fg_leaks_begin(fg_leaks *search, const fg_heap *heap, const fg_leak_host *host)
{
    *search = (fg_leaks){.heap = heap, .host = host, .source = REACHABLE};
    fg_block_map_init(&search->map, &heap->blocks);
    search->states = fg_host_allocate(search->map.count);
    for (uint32_t entry = 0; heap->nesting.is_active && entry < search->map.count; entry++)
        if (fg_block_map_block(&search->map, entry)->layer == FG_LAYER_FREED)
            search->states[entry] = FREED;
}

void fg_leaks_add_register(fg_leaks *search, uintptr_t value)
{
    follow(search, &value, false);
}

void fg_leaks_add_memory(fg_leaks *search, fg_range range)
{
    const fg_block_map *map = &search->map;
    for (uint32_t entry = fg_block_map_find(map, range.start); entry != FG_BLOCK_MAP_NONE;
         entry = map->entries[entry].parent)
        range.start = FG_MAX(range.start, fg_block_end(fg_block_map_block(map, entry)));
    scan_between(search, range, fg_block_map_first_from(map, range.start), true);
}

void fg_leaks_add_stack(fg_leaks *search, fg_range range)
{
    scan(search, range, false);
}

bool fg_leaks_has_block(const fg_leaks *search, fg_range range)
{
    const fg_block_map *map = &search->map;
    uint32_t entry = fg_block_map_first_from(map, range.start);
    return entry < map->count && map->entries[entry].start < range.end &&
           fg_block_map_block(map, entry)->layer < FG_LAYER_CUSTOM;
}

static void keep_runtime_blocks(fg_leaks *search)
{
    uint8_t *holders = fg_host_allocate(search->heap->sites.count);
    for (uint32_t entry = 0; entry < search->map.count; entry++) {
        uint8_t state = search->states[entry];
        uint32_t site = state < REACHABLE ? fg_block_map_block(&search->map, entry)->site : 0;
        if (!site)
            continue;
        if (!holders[site])
            holders[site] = search->host->holder(search->heap->sites.items[site].context);
        if (holders[site] == FG_HELD_BY_RUNTIME ||
            (holders[site] == FG_HELD_BY_THREAD && state == UNREACHED))
            raise_state(search, entry, REACHABLE);
    }
    fg_host_release(holders);
}

// In a cycle that nothing else points to, the block at the lowest address is the definite one.
static void sort_lost_blocks(fg_leaks *search)
{
    for (search->leader = 0; search->leader < search->map.count; search->leader++) {
        if (search->states[search->leader] != UNREACHED)
            continue;
        search->states[search->leader] = DEFINITE;
        FG_PUSH(&search->pending, search->leader);
        follow_pending(search);
    }
}

void fg_leaks_finish(fg_leaks *search, fg_export_extras *extras)
{
    static const fg_known_metric metrics[] = {[POSSIBLE] = FG_POSSIBLY_LOST,
                                              [REACHABLE] = FG_STILL_REACHABLE,
                                              [DEFINITE] = FG_DEFINITELY_LOST,
                                              [INDIRECT] = FG_INDIRECTLY_LOST};
    follow_pending(search);
    keep_runtime_blocks(search);
    follow_pending(search);
    sort_lost_blocks(search);
    for (uint32_t entry = 0; entry < search->map.count; entry++) {
        uint32_t site = fg_block_map_block(&search->map, entry)->site;
        if (!site)
            continue;
        size_t size = fg_pieces_own_size(search->heap, search->map.entries[entry].id);
        fg_column_add(&extras->by_site[metrics[search->states[entry]]], site, size);
        if (search->states[entry] >= DEFINITE)
            fg_column_add(&extras->by_site[FG_LEAKED], site, size);
    }
    fg_block_map_release(&search->map);
    fg_host_release(search->states);
    FG_RELEASE(&search->pending);
}
