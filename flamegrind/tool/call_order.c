#include "tool/call_order.h"

#include "tool/ir/ir.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "track/stack/chart.h"

enum { MOST_CALLS = 50000, FIRST_SHORTEST = 1 };

static bool is_wanted;
static fg_chart chart;
static FG_ARRAY(fg_chart_lane *) lanes; // by ThreadId
static const fg_node *seen;             // NULL if another thread may be running

static const fg_option options[] = {{"--chart", "no|yes", "no",
                                     "record the order of calls, for a flame chart",
                                     fg_options_parse_bool, &is_wanted, 0},
                                    {0}};

static fg_chart_lane *running_lane(void)
{
    ThreadId tid = VG_(get_running_tid)();
    if (tid >= lanes.count)
        FG_RESIZE(&lanes, (size_t)tid + 1);
    if (!lanes.items[tid])
        lanes.items[tid] = fg_chart_add_lane(&chart);
    return lanes.items[tid];
}

static void observe(fg_node *context)
{
    fg_chart_move(&chart, seen ? chart.running : running_lane(), context->id,
                  fg_state_cursor()->clock);
    seen = context;
}

// if (context != seen) observe(context);
void fg_call_order_check(IRSB *ir)
{
    if (!is_wanted)
        return;
    IRExpr *context = fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context));
    IRExpr *known = fg_ir_load(ir, FG_WORD, fg_ir_address(&seen), 0);
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, context, known), observe, context);
}

static void start(void)
{
    chart = (fg_chart){.contexts = &fg_state.tracker->contexts,
                       .most_calls = MOST_CALLS,
                       .shortest = FIRST_SHORTEST};
}

// If the slice ended with a return, the next check would only come after other threads have run.
static void end_timeslice(ULong blocks)
{
    (void)blocks;
    if (seen)
        observe(fg_state_cursor()->context);
    seen = NULL;
}

static void interrupt(ThreadId tid)
{
    (void)tid;
    seen = NULL;
}

static void end_lane(ThreadId tid)
{
    if (tid >= lanes.count || !lanes.items[tid])
        return;
    fg_chart_end_lane(&chart, lanes.items[tid], fg_state.tracker->clock);
    lanes.items[tid] = NULL;
    seen = NULL;
}

static void name_lane(ThreadId tid)
{
    if (tid < lanes.count && lanes.items[tid])
        lanes.items[tid]->name = fg_threads_name(tid);
}

static void end_thread(ThreadId tid)
{
    name_lane(tid);
    end_lane(tid);
}

static void measure(fg_export_extras *extras)
{
    for (ThreadId tid = 1; tid < lanes.count; tid++)
        name_lane(tid);
    extras->chart = is_wanted ? &chart : NULL;
}

static void reset(void)
{
    fg_chart_zero(&chart, FIRST_SHORTEST);
    seen = NULL;
}

static void in_child(ThreadId survivor)
{
    for (ThreadId tid = 1; tid < lanes.count; tid++)
        if (tid != survivor)
            end_lane(tid);
}

const fg_hooks fg_call_order_hooks = {.options = options,
                                      .start = start,
                                      .reset = reset,
                                      .measure = measure,
                                      .in_child = in_child,
                                      .interrupt = interrupt,
                                      .end_thread = end_thread,
                                      .end_timeslice = end_timeslice};
