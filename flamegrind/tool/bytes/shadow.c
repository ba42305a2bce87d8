#include "tool/bytes/shadow.h"

enum { GRANULES = FG_SHADOW_SIZE / FG_GRANULE, LONGEST_VECTOR = 64 };

fg_shadow *fg_shadow_regions[FG_REGIONS];
uint8_t fg_shadow_hints[1 << 20];

static void assign_granules(fg_shadow *chunk, Addr address, size_t size, fg_block_id id,
                            void (*evict)(fg_block_id))
{
    if (!chunk->owners) {
        chunk->owners = fg_host_allocate(GRANULES * sizeof *chunk->owners);
        FG_ASSERT(!chunk->owner);
    }
    fg_block_id *owners = &chunk->owners[address % FG_SHADOW_SIZE / FG_GRANULE];
    for (size_t i = 0; i * FG_GRANULE < size; i++) {
        if (evict && owners[i])
            evict(owners[i]);
        owners[i] = id;
    }
}

void fg_shadow_assign(Addr address, size_t size, fg_block_id id, void (*evict)(fg_block_id))
{
    FG_ASSERT(address % FG_GRANULE == 0);
    fg_shadow_hints[fg_shadow_hint(address - LONGEST_VECTOR)] = FG_SHADOW_HINT;
    for (size_t step; size; address += step, size -= step) {
        step = fg_shadow_step(address, size, FG_SHADOW_SIZE);
        fg_shadow *chunk = fg_shadow_at(address);
        fg_shadow_hints[fg_shadow_hint(address)] = FG_SHADOW_HINT;
        if (evict && chunk->owner)
            evict(chunk->owner);
        if (step == FG_SHADOW_SIZE && !chunk->owners)
            chunk->owner = id;
        else
            assign_granules(chunk, address, step, id, evict);
    }
}
