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

FG_CHECK_SLOTS(slots);
static bool is_by_context, is_idle;
static fg_segment_id latest;

static struct {
    fg_shares shares;
    unsigned totals[FG_KNOWN_METRICS];
    bool needs_context;
} segment;

static void hand_over(slot *from)
{
    if (!from->runs) // without a write, so that unused pages stay untouched
        return;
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

void fg_segments_count(fg_segment_counting counting, const fg_node *context, uint64_t runs)
{
    if (counting.needs_context)
        set_aside((slot){fg_key(context, counting.id), runs});
    else if (counting.id)
        *fg_costs_run_counter(&fg_state.tracker->costs, counting.id) += runs;
}

static void add_share(fg_place place, unsigned metric, unsigned amount)
{
    if (is_idle)
        return;
    segment.needs_context |= place.function && (place.traits & FG_PLACE_BY_STACK || is_by_context);
    fg_costs_extend(&segment.shares, place, metric, amount);
}

void fg_segments_add(fg_place place, fg_known_metric metric, unsigned amount)
{
    segment.totals[metric] += amount;
    add_share(place, metric, amount);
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
    fg_segment_counting counting = {fg_costs_segment(&fg_state.tracker->costs, &segment.shares),
                                    segment.needs_context};
    segment.shares.count = 0;
    segment.needs_context = false;
    return counting;
}

static void count_in_context(UWord id)
{
    set_aside((slot){fg_key(fg_state_cursor()->context, (fg_segment_id)id), 1});
}

// Counts a run, if `guard` holds or is NULL.
static void count_run(IRSB *ir, fg_segment_counting counting, IRExpr *guard)
{
    if (counting.needs_context && guard) {
        FG_IR_CALL(ir, guard, count_in_context, fg_ir_word(counting.id));
    } else if (counting.needs_context) {
        count_by_context(ir, counting.id);
    } else if (counting.id) {
        uint64_t *runs = fg_costs_run_counter(&fg_state.tracker->costs, counting.id);
        fg_ir_increase(ir, fg_ir_address(runs), 0,
                       guard ? fg_ir_to_u64(ir, fg_ir_one_if(ir, guard)) : fg_ir_u64(1));
    }
}

void fg_segments_count_alone(IRSB *ir, fg_place place, unsigned metric, IRExpr *guard)
{
    FG_ASSERT(!segment.shares.count);
    add_share(place, metric, 1);
    count_run(ir, fg_segments_take(), guard);
}

IRExpr *fg_segments_end(IRSB *ir)
{
    fg_segment_counting counting = fg_segments_take();
    count_run(ir, counting, NULL);
    latest = segment.totals[FG_CPU] ? counting.id : latest;
    IRExpr *context = NULL, *clock = NULL;
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        if (!segment.totals[metric] || metric == FG_CPU)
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

fg_segment_id fg_segments_latest(void)
{
    return latest;
}

bool fg_segments_count_by_context(void)
{
    bool is_change = !is_by_context;
    is_by_context = true;
    return is_change;
}

bool fg_segments_set_idle(bool is_wanted)
{
    bool is_change = is_idle != is_wanted;
    is_idle = is_wanted;
    return is_change;
}

static void flush(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++)
        hand_over(&slots[i]);
    for (size_t i = 0; i < FG_COUNT_OF(evicted); i++)
        hand_over(&evicted[i]);
}

// A reset follows a flush, which leaves nothing here.
const fg_hooks fg_segments_hooks = {.flush = flush};
