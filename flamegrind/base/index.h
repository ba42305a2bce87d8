// A hash index over rows that the caller stores. All zeros is an empty index.
//
//     fg_index_probe probe = fg_index_start(hash);
//     for (uint32_t id; (id = fg_index_next(&index, &probe));)
//         if (matches(id))
//             return id;
//     fg_index_add(&index, hash, new_id);
#ifndef FG_BASE_INDEX_H
#define FG_BASE_INDEX_H

#include "base/host.h"

typedef struct {
    uint32_t hash, id; // id 0 marks a free slot
} fg_index_slot;

typedef struct {
    fg_index_slot *slots;
    uint32_t mask, count;
} fg_index;

typedef struct {
    uint32_t hash, position;
} fg_index_probe;

static inline fg_index_probe fg_index_start(uint32_t hash)
{
    return (fg_index_probe){hash, hash};
}

// The next id with the probe's hash, or 0.
static inline uint32_t fg_index_next(const fg_index *index, fg_index_probe *probe)
{
    while (index->slots) {
        fg_index_slot slot = index->slots[probe->position++ & index->mask];
        if (!slot.id || slot.hash == probe->hash)
            return slot.id;
    }
    return 0;
}

void fg_index_add(fg_index *index, uint32_t hash, uint32_t id);
void fg_index_release(fg_index *index);

#endif
