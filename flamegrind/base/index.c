#include "base/index.h"

static void place(fg_index *index, fg_index_slot slot)
{
    uint32_t position = slot.hash;
    while (index->slots[position & index->mask].id)
        position++;
    index->slots[position & index->mask] = slot;
}

static void grow(fg_index *index)
{
    fg_index old = *index;
    size_t size = old.slots ? (size_t)old.mask + 1 : 8;
    if (size > UINT32_MAX / 2 || size > SIZE_MAX / 2 / sizeof *old.slots)
        fg_host_out_of_memory();
    index->slots = fg_host_allocate(2 * size * sizeof *old.slots);
    index->mask = (uint32_t)(2 * size - 1);
    for (size_t i = 0; old.slots && i < size; i++)
        if (old.slots[i].id)
            place(index, old.slots[i]);
    fg_host_release(old.slots);
}

void fg_index_add(fg_index *index, uint32_t hash, uint32_t id)
{
    if (index->count >= index->mask / 4 * 3)
        grow(index);
    place(index, (fg_index_slot){hash, id});
    index->count++;
}

void fg_index_release(fg_index *index)
{
    fg_host_release(index->slots);
    *index = (fg_index){0};
}
