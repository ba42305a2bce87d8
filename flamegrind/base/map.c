#include "base/map.h"

#include "base/hash.h"

// The slot that holds the key, or the free one where it belongs.
static size_t position_of(const fg_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1, position = fg_hash_number(key) & mask;
    while (map->slots[position].value && map->slots[position].key != key)
        position = (position + 1) & mask;
    return position;
}

static void grow(fg_map *map)
{
    fg_map old = *map;
    if (old.capacity > SIZE_MAX / 2 / sizeof *old.slots)
        fg_host_out_of_memory();
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = fg_host_allocate(map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            map->slots[position_of(map, old.slots[i].key)] = old.slots[i];
    fg_host_release(old.slots);
}

uint32_t fg_map_get(const fg_map *map, uint64_t key)
{
    return map->count ? map->slots[position_of(map, key)].value : 0;
}

void fg_map_set(fg_map *map, uint64_t key, uint32_t value)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    fg_map_slot *slot = &map->slots[position_of(map, key)];
    map->count += !slot->value;
    *slot = (fg_map_slot){key, value};
}

void fg_map_remove(fg_map *map, uint64_t key)
{
    if (!fg_map_get(map, key))
        return;
    // Later slots of the run move back into the hole, so no tombstones pile up.
    size_t mask = map->capacity - 1, hole = position_of(map, key);
    for (size_t next = (hole + 1) & mask; map->slots[next].value; next = (next + 1) & mask) {
        size_t home = fg_hash_number(map->slots[next].key);
        if (((next - home) & mask) >= ((next - hole) & mask)) {
            map->slots[hole] = map->slots[next];
            hole = next;
        }
    }
    map->slots[hole].value = 0;
    map->count--;
}

void fg_map_release(fg_map *map)
{
    fg_host_release(map->slots);
    *map = (fg_map){0};
}
