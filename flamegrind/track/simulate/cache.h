// A set-associative cache that replaces the least recently used line.
#ifndef FG_TRACK_CACHE_H
#define FG_TRACK_CACHE_H

#include "base/host.h"

typedef struct {
    uint32_t size, ways, line_size;
} fg_cache_geometry;

typedef struct {
    // A line is known by the address of its last byte, so 0 is an empty way. Each set is in order
    // of use, the latest first. Touching that one changes nothing, so callers may leave it out.
    uintptr_t *lines;
    uintptr_t line_mask, set_mask;
    unsigned ways;
    unsigned line_shift;
    unsigned set_shift; // a set takes up a power of two of `lines`
} fg_cache;

// Reads SIZE,WAYS,LINE and returns NULL, or returns what is wrong with it.
const char *fg_cache_parse_geometry(const char *text, fg_cache_geometry *geometry);

void fg_cache_init(fg_cache *cache, fg_cache_geometry geometry);
void fg_cache_release(fg_cache *cache);

static inline uintptr_t fg_cache_line(const fg_cache *cache, uintptr_t address)
{
    return address | cache->line_mask;
}

static inline uintptr_t *fg_cache_set(const fg_cache *cache, uintptr_t address)
{
    return &cache->lines[(address >> cache->line_shift & cache->set_mask) << cache->set_shift];
}

// Makes a line the latest of its set. Returns whether it had to be brought in.
static inline bool fg_cache_touch(fg_cache *cache, uintptr_t line)
{
    uintptr_t *set = fg_cache_set(cache, line), *end = set + cache->ways, moved = line;
    do {
        uintptr_t older = *set;
        *set = moved;
        if (older == line)
            return false;
        moved = older;
    } while (++set < end);
    return true;
}

// Touches 1 to `line_size` bytes. They miss once, even if they are in two lines that both do.
static inline bool fg_cache_misses(fg_cache *cache, uintptr_t address, unsigned size)
{
    uintptr_t first = fg_cache_line(cache, address);
    uintptr_t last = fg_cache_line(cache, address + size - 1);
    bool misses = fg_cache_touch(cache, first);
    return (last != first && fg_cache_touch(cache, last)) || misses;
}

#endif
