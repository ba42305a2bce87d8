#include "tool/simulate/charges.h"

#include "tool/state.h"

// What some code has been charged in one context. It lasts until the next flush.
typedef struct account {
    fg_timed_code *code;
    fg_node *context;
    struct account *follower; // what was last searched for after this one had been
    struct account *next_in_bucket;
    fg_core_charge charges[]; // by instruction
} account;

// Accounts lie one after another in `pool`. When that is full, all are handed over.
enum { POOL_BYTES = 48 << 20, BUCKET_BITS = 18 };

static char *pool;
static size_t used;
static account **buckets;
static account *latest_found;

// The ticks that were short of a nanosecond go to the next instruction, so that totals lose none.
static uint64_t leftovers[FG_KNOWN_METRICS];

static uint64_t add(const account *to, size_t index, fg_known_metric metric, uint64_t ticks)
{
    if (!ticks)
        return 0;
    ticks += leftovers[metric];
    leftovers[metric] = ticks % FG_TICKS_PER_NANOSECOND;
    fg_costs_add(&fg_state.tracker->costs, to->context, to->code->places[index], metric,
                 ticks / FG_TICKS_PER_NANOSECOND);
    return ticks / FG_TICKS_PER_NANOSECOND;
}

static void hand_over(const account *from)
{
    for (size_t i = 0; i < from->code->count; i++) {
        fg_core_charge ticks = from->charges[i];
        uint64_t sum = add(from, i, FG_TIME_COMPUTING,
                           ticks.all - ticks.memory - ticks.mispredicts - ticks.kernel);
        sum += add(from, i, FG_TIME_MEMORY, ticks.memory);
        sum += add(from, i, FG_TIME_MISPREDICTS, ticks.mispredicts);
        sum += add(from, i, FG_TIME_KERNEL, ticks.kernel);
        fg_costs_add(&fg_state.tracker->costs, from->context, from->code->places[i], FG_TIME, sum);
    }
    from->code->context = NULL;
}

static size_t account_size(const fg_timed_code *code)
{
    return sizeof(account) + code->count * sizeof(fg_core_charge);
}

void fg_charges_init(void)
{
    pool = fg_host_allocate(POOL_BYTES);
    buckets = fg_host_allocate(sizeof(account *) << BUCKET_BITS);
}

void fg_charges_flush(void)
{
    if (!used)
        return;
    for (size_t offset = 0; offset < used;) {
        const account *next = (const account *)(pool + offset);
        hand_over(next);
        offset += account_size(next->code);
    }
    fg_fill(pool, 0, used);
    fg_fill(buckets, 0, sizeof(account *) << BUCKET_BITS);
    used = 0;
    latest_found = NULL;
}

static bool is_for(const account *found, const fg_timed_code *code, const fg_node *context)
{
    return found->code == code && found->context == context;
}

static __attribute__((noinline)) account *search(fg_timed_code *code, fg_node *context)
{
    uint32_t hash = (uint32_t)(Addr)context * UINT32_C(0x9e3779b1) >> (32 - BUCKET_BITS);
    account **bucket = &buckets[(hash + code->id) % (1 << BUCKET_BITS)], *found = *bucket;
    while (found && !is_for(found, code, context))
        found = found->next_in_bucket;
    if (!found) {
        if (used + account_size(code) > POOL_BYTES)
            fg_charges_flush();
        found = (account *)(pool + used);
        used += account_size(code);
        *found = (account){code, context, NULL, *bucket};
        *bucket = found;
    }
    if (latest_found)
        latest_found->follower = found;
    return found;
}

// A program mostly goes the way it went before, and the buckets are seldom in the host's caches.
void fg_charges_find(fg_timed_code *code, fg_node *context)
{
    account *found = latest_found ? latest_found->follower : NULL;
    if (!found || !is_for(found, code, context))
        found = search(code, context);
    __builtin_prefetch(found->follower);
    code->context = context;
    code->charges = found->charges;
    latest_found = found;
}
