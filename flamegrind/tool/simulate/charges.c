#include "tool/simulate/charges.h"

#include "tool/state.h"

// A pair of code and context has its charges in `pool`. When that is full, all are handed over.
enum { POOL_SIZE = 1 << 20, SLOT_BITS = 18 };

typedef struct {
    fg_timed_code *code;
    fg_node *context;
    uint32_t first, next; // in `pool`; the next pair of the same slot, plus 1
} pair;

static fg_core_charge *pool;
static size_t used;
static FG_ARRAY(pair) pairs;
static uint32_t *slots; // pairs, plus 1

// The ticks that were short of a nanosecond go to the next instruction, so that totals lose none.
static uint64_t leftovers[FG_KNOWN_METRICS];

static uint64_t add(const pair *to, size_t index, fg_known_metric metric, uint64_t ticks)
{
    if (!ticks)
        return 0;
    ticks += leftovers[metric];
    leftovers[metric] = ticks % FG_TICKS_PER_NANOSECOND;
    fg_costs_add(&fg_state.tracker->costs, to->context, to->code->places[index], metric,
                 ticks / FG_TICKS_PER_NANOSECOND);
    return ticks / FG_TICKS_PER_NANOSECOND;
}

static void hand_over(const pair *from)
{
    for (size_t i = 0; i < from->code->count; i++) {
        fg_core_charge ticks = pool[from->first + i];
        uint64_t sum = add(from, i, FG_TIME_COMPUTING,
                           ticks.all - ticks.memory - ticks.mispredicts - ticks.kernel);
        sum += add(from, i, FG_TIME_MEMORY, ticks.memory);
        sum += add(from, i, FG_TIME_MISPREDICTS, ticks.mispredicts);
        sum += add(from, i, FG_TIME_KERNEL, ticks.kernel);
        fg_costs_add(&fg_state.tracker->costs, from->context, from->code->places[i], FG_TIME, sum);
    }
    from->code->context = NULL;
}

void fg_charges_flush(void)
{
    if (!pairs.count)
        return;
    for (size_t i = 0; i < pairs.count; i++)
        hand_over(&pairs.items[i]);
    fg_fill(pool, 0, used * sizeof *pool);
    fg_fill(slots, 0, sizeof *slots << SLOT_BITS);
    pairs.count = used = 0;
}

void fg_charges_find(fg_timed_code *code, fg_node *context)
{
    if (!pool) {
        pool = fg_host_allocate(POOL_SIZE * sizeof *pool);
        slots = fg_host_allocate(sizeof *slots << SLOT_BITS);
    }
    uint32_t *slot = &slots[((context->id * UINT32_C(0x9e3779b1) >> (32 - SLOT_BITS)) + code->id) %
                            (1 << SLOT_BITS)];
    uint32_t id = *slot;
    while (id && (pairs.items[id - 1].code != code || pairs.items[id - 1].context != context))
        id = pairs.items[id - 1].next;
    if (!id) {
        if (used + code->count > POOL_SIZE)
            fg_charges_flush();
        FG_PUSH(&pairs, (pair){code, context, (uint32_t)used, *slot});
        id = *slot = (uint32_t)pairs.count;
        used += code->count;
    }
    code->context = context;
    code->charges = &pool[pairs.items[id - 1].first];
}
