#include "tool/ir/repeats.h"

#include "tool/ir/ir.h"
#include "tool/state.h"

// One instruction's turns in the context that it last ran in.
typedef struct {
    uint64_t turns;
    fg_node *context;
    fg_place place;
} counter;

static fg_strings places;
static FG_ARRAY(counter *) counters; // by place

static void change_context(counter *self)
{
    if (self->turns)
        fg_costs_add(&fg_state.tracker->costs, self->context, self->place, FG_REP, self->turns);
    self->turns = 0;
    self->context = fg_state.running ? fg_state_cursor()->context : NULL;
}

// if (counter->context != context) change_context(counter); counter->turns++;
void fg_repeats_count(IRSB *ir, fg_place place)
{
    uint32_t id = fg_strings_intern(&places, (const char *)&place, sizeof place);
    if (id >= counters.count) {
        FG_RESIZE(&counters, (size_t)id + 1);
        counters.items[id] = fg_host_allocate(sizeof(counter));
        counters.items[id]->place = place;
    }
    IRExpr *self = fg_ir_address(counters.items[id]);
    IRExpr *known = fg_ir_load(ir, FG_WORD, self, offsetof(counter, context));
    IRExpr *context = fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context));
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, known, context), change_context, self);
    fg_ir_increase(ir, self, offsetof(counter, turns), fg_ir_u64(1));
}

static void flush(void)
{
    for (size_t id = 1; id < counters.count; id++)
        change_context(counters.items[id]);
}

const fg_hooks fg_repeats_hooks = {.flush = flush};
