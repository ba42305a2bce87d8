#include "profile/walk.h"

fg_walk fg_walk_create(const fg_tree *tree)
{
    size_t count = tree->contexts.count;
    const fg_context *contexts = tree->contexts.items;
    fg_walk walk = {0};
    FG_RESIZE(&walk, count);

    // A context's count of descendants, until it is placed; then the step of its next child.
    uint32_t *slots = fg_host_allocate(count * sizeof *slots);
    for (size_t id = count; id-- > 1;)
        slots[contexts[id].parent] += slots[id] + 1;
    walk.items[0].end = (uint32_t)count;
    slots[0] = 1;
    for (size_t id = 1; id < count; id++) {
        uint32_t step = slots[contexts[id].parent], end = step + slots[id] + 1;
        walk.items[step] = (fg_step){(fg_context_id)id, end};
        slots[contexts[id].parent] = end;
        slots[id] = step + 1;
    }
    fg_host_release(slots);
    return walk;
}

bool *fg_walk_outermost(const fg_walk *walk, const uint32_t *keys, size_t key_count)
{
    bool *outermost = fg_host_allocate(walk->count * sizeof *outermost);
    uint32_t *covered_until = fg_host_allocate(key_count * sizeof *covered_until);
    for (size_t i = 1; i < walk->count; i++) {
        fg_step step = walk->items[i];
        if (i >= covered_until[keys[step.context]]) {
            covered_until[keys[step.context]] = step.end;
            outermost[step.context] = true;
        }
    }
    fg_host_release(covered_until);
    return outermost;
}
