// A hash map from 64-bit keys to non-zero 32-bit values. All zeros is an empty map.
#ifndef FG_BASE_MAP_H
#define FG_BASE_MAP_H

#include "base/host.h"

typedef struct {
    uint64_t key;
    uint32_t value; // 0 marks a free slot
} fg_map_slot;

typedef struct {
    fg_map_slot *slots;
    size_t capacity, count;
} fg_map;

static inline uint64_t fg_map_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

uint32_t fg_map_get(const fg_map *map, uint64_t key); // 0 if absent
void fg_map_set(fg_map *map, uint64_t key, uint32_t value);
void fg_map_remove(fg_map *map, uint64_t key);
void fg_map_release(fg_map *map);

#endif
