#include "profile/stretches.h"

#include "base/hash.h"

uint32_t fg_stretches_intern(fg_stretch_index *index, fg_profile *profile, fg_stretch stretch)
{
    fg_index_probe probe = fg_index_start(fg_hash_bytes(&stretch, sizeof stretch));
    for (uint32_t id; (id = fg_index_next(&index->stretches, &probe));)
        if (!fg_compare(&profile->stretches.items[id - 1], &stretch, sizeof stretch))
            return id - 1;
    FG_PUSH(&profile->stretches, stretch);
    fg_index_add(&index->stretches, probe.hash, (uint32_t)profile->stretches.count);
    return (uint32_t)profile->stretches.count - 1;
}

void fg_stretches_add_cost(fg_stretch_index *index, fg_profile *profile, fg_stretch_cost cost)
{
    uint32_t identity[] = {cost.stretch, cost.context, cost.metric};
    fg_index_probe probe = fg_index_start(fg_hash_bytes(identity, sizeof identity));
    for (uint32_t id; (id = fg_index_next(&index->costs, &probe));) {
        fg_stretch_cost *known = &profile->stretch_costs.items[id - 1];
        if (known->stretch == cost.stretch && known->context == cost.context &&
            known->metric == cost.metric) {
            known->amount += cost.amount;
            return;
        }
    }
    FG_PUSH(&profile->stretch_costs, cost);
    fg_index_add(&index->costs, probe.hash, (uint32_t)profile->stretch_costs.count);
}

void fg_stretches_add_jump(fg_stretch_index *index, fg_profile *profile, fg_jump jump)
{
    fg_index_probe probe = fg_index_start(fg_hash_number(jump.offset));
    for (uint32_t id; (id = fg_index_next(&index->jumps, &probe));) {
        fg_jump *known = &profile->jumps.items[id - 1];
        if (known->offset == jump.offset && known->function == jump.function) {
            known->falls += jump.falls;
            return;
        }
    }
    FG_PUSH(&profile->jumps, jump);
    fg_index_add(&index->jumps, probe.hash, (uint32_t)profile->jumps.count);
}

void fg_stretches_release(fg_stretch_index *index)
{
    fg_index_release(&index->jumps);
    fg_index_release(&index->stretches);
    fg_index_release(&index->costs);
}
