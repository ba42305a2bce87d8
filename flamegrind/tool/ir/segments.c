#include "tool/ir/segments.h"

#include "tool/ir/keys.h"
#include "tool/state.h"

// How often a segment has run in a context, since the slot was given to that pair.
typedef struct {
    uint64_t key, runs;
} slot;

// A counter for every pair would take gigabytes, so pairs share slots. The second table is hashed
// differently, which makes it cheap for two busy pairs to push each other out of the first.
static slot slots[1 << 16], evicted[1 << 15];

static bool is_by_context;

static struct {
    FG_ARRAY(fg_share) shares;
    unsigned totals[FG_BRANCHES + 1]; // by metric
    bool needs_context;
} segment;

static void hand_over(slot *from)
{
    if (from->runs)
        fg_costs_add_runs(&fg_state.tracker->costs, fg_key_context(from->key), fg_key_id(from->key),
                          from->runs);
    from->runs = 0;
}

static void set_aside(slot pair)
{
    slot *second = &evicted[fg_hash_number(pair.key) % FG_COUNT_OF(evicted)];
    if (second->key != pair.key)
        hand_over(second);
    *second = (slot){pair.key, second->runs + pair.runs};
}

// The run has been counted already, for the slot's previous pair.
static void take_slot(uint64_t key)
{
    slot *first = FG_SLOT(slots, key);
    if (--first->runs)
        set_aside(*first);
    *first = (slot){key, 1};
}

void fg_segments_count(fg_segment_counting ticket, const fg_node *context, uint64_t runs)
{
    if (ticket.needs_context)
        set_aside((slot){fg_key(context, ticket.id), runs});
    else if (ticket.id)
        *fg_costs_run_counter(&fg_state.tracker->costs, ticket.id) += runs;
}

void fg_segments_add(fg_place place, fg_known_metric metric, unsigned amount)
{
    segment.totals[metric] += amount;
    if (!place.scope && !place.location)
        return;
    segment.needs_context |= place.scope || is_by_context;
    for (size_t i = segment.shares.count; i--;) {
        fg_share *share = &segment.shares.items[i];
        if (share->metric == metric && share->place.location == place.location &&
            share->place.scope == place.scope && share->place.function == place.function) {
            share->amount += amount;
            return;
        }
    }
    FG_PUSH(&segment.shares, (fg_share){place, metric, amount});
}

// slot = &slots[key]; slot->runs++; if (slot->key != key) take_slot(key);
static void count_by_context(IRSB *ir, fg_segment_id id)
{
    IRExpr *key = fg_key_ir(ir, fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context)), id);
    IRExpr *offset = FG_SLOT_OFFSET_IR(ir, slots, fg_ir_to_word(ir, key));
    fg_ir_increase(ir, offset, (Word)&slots->runs, fg_ir_u64(1));
    IRExpr *owner = fg_ir_load(ir, Ity_I64, offset, (Word)&slots->key);
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, key, owner), take_slot, key);
}

fg_segment_counting fg_segments_take(void)
{
    if (!segment.shares.count)
        return (fg_segment_counting){0};
    fg_segment_counting ticket = {
        fg_costs_segment(&fg_state.tracker->costs, segment.shares.items, segment.shares.count),
        segment.needs_context};
    segment.shares.count = 0;
    segment.needs_context = false;
    return ticket;
}

IRExpr *fg_segments_end(IRSB *ir)
{
    fg_segment_counting ticket = fg_segments_take();
    if (ticket.needs_context) {
        count_by_context(ir, ticket.id);
    } else if (ticket.id) {
        uint64_t *runs = fg_costs_run_counter(&fg_state.tracker->costs, ticket.id);
        fg_ir_increase(ir, fg_ir_address(runs), 0, fg_ir_u64(1));
    }
    IRExpr *context = NULL, *clock = NULL;
    for (size_t metric = FG_READS; metric < FG_COUNT_OF(segment.totals); metric++) {
        if (!segment.totals[metric])
            continue;
        context = context ? context : fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context));
        fg_ir_increase(ir, context, fg_node_counter_offset(metric),
                       fg_ir_u64(segment.totals[metric]));
    }
    if (segment.totals[FG_CPU]) {
        clock = fg_ir_apply(ir, Iop_Add8, fg_ir_get(ir, Ity_I64, FG_CURSOR_OFFSET(clock)),
                            fg_ir_u64(segment.totals[FG_CPU]));
        fg_ir_put(ir, FG_CURSOR_OFFSET(clock), clock);
    }
    fg_fill(segment.totals, 0, sizeof segment.totals);
    return clock;
}

bool fg_segments_count_by_context(void)
{
    bool is_change = !is_by_context;
    is_by_context = true;
    return is_change;
}

void fg_segments_flush(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++)
        if (slots[i].runs)
            hand_over(&slots[i]);
    for (size_t i = 0; i < FG_COUNT_OF(evicted); i++)
        if (evicted[i].runs)
            hand_over(&evicted[i]);
}

void fg_segments_discard(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++)
        if (slots[i].runs)
            slots[i].runs = 0;
    for (size_t i = 0; i < FG_COUNT_OF(evicted); i++)
        if (evicted[i].runs)
            evicted[i].runs = 0;
}
