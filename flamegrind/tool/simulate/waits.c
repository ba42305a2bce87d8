#include "tool/simulate/waits.h"

#include "tool/code/places.h"
#include "tool/state.h"
#include "tool/threads.h"

// A system call that is under way.
typedef struct {
    fg_node *leaf; // NULL if there is none
    fg_origin origin;
    fg_edge edge;
    uint64_t since; // it has been charged up to this time
} system_call;

static const struct {
    UInt number;
    const char *name;
} known_calls[] = {
#include "tool/system_calls.inc"
};

static bool is_wanted;
static FG_ARRAY(system_call) calls; // by ThreadId
static fg_map frames;               // by number

static const fg_option options[] = {{"--syscalls", "no|yes", "no",
                                     "count system calls, and the wall-clock time\nspent in them",
                                     fg_options_parse_bool, &is_wanted, FG_OPTION_COUNTS},
                                    {0}};

static fg_metric_set metrics(void)
{
    return is_wanted ? fg_metrics_recorded_with(FG_WITH_SYSCALLS) : 0;
}

static uint64_t nanoseconds(void)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, VKI_CLOCK_MONOTONIC);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static fg_function_id frame_of(UInt number)
{
    fg_function_id frame = fg_map_get(&frames, number);
    if (frame)
        return frame;
    size_t row = 0;
    while (row < FG_COUNT_OF(known_calls) && known_calls[row].number != number)
        row++;
    char name[64];
    if (row < FG_COUNT_OF(known_calls))
        VG_(snprintf)(name, sizeof name, "[syscall %s]", known_calls[row].name);
    else
        VG_(snprintf)(name, sizeof name, "[syscall %u]", number);
    frame = fg_symbols_named(fg_state.tracker->symbols, name, FG_KIND_SYNTHETIC);
    fg_map_set(&frames, number, frame);
    return frame;
}

static void find_leaf(system_call *call, ThreadId tid)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_node *context = fg_threads_find(tid)->stack->context;
    fg_node *caller = fg_flow_caller(tracker, context, &call->origin);
    call->leaf = fg_contexts_child(&tracker->contexts, caller, call->edge);
}

static void charge(const system_call *call, fg_known_metric metric, uint64_t amount)
{
    fg_costs_add(&fg_state.tracker->costs, call->leaf, (fg_place){0}, metric, amount);
}

static void charge_time(system_call *call)
{
    uint64_t now = nanoseconds();
    charge(call, FG_WAIT, now - call->since);
    call->since = now;
}

void fg_waits_begin(ThreadId tid, UInt number)
{
    if (!is_wanted)
        return;
    if (tid >= calls.count)
        FG_RESIZE(&calls, (size_t)tid + 1);
    // The instruction pointer has moved past the call.
    fg_origin origin = fg_places_origin_at(VG_(get_IP)(tid) - 1);
    system_call *call = &calls.items[tid];
    call->origin = origin;
    call->edge = (fg_edge){frame_of(number), origin.location, 0};
    find_leaf(call, tid);
    charge(call, FG_SYSCALLS, 1);
    call->since = nanoseconds();
}

void fg_waits_end(ThreadId tid)
{
    if (tid >= calls.count || !calls.items[tid].leaf)
        return;
    charge_time(&calls.items[tid]);
    calls.items[tid].leaf = NULL;
}

void fg_waits_excuse(ThreadId tid)
{
    if (tid < calls.count)
        calls.items[tid].since = nanoseconds();
}

void fg_waits_flush(void)
{
    for (ThreadId tid = 1; tid < calls.count; tid++) {
        if (!calls.items[tid].leaf)
            continue;
        charge_time(&calls.items[tid]);
        find_leaf(&calls.items[tid], tid);
    }
}

// The fork itself is the parent's call.
static void in_child(ThreadId tid)
{
    (void)tid;
    FG_RELEASE(&calls);
}

const fg_hooks fg_waits_hooks = {.options = options,
                                 .metrics = metrics,
                                 .flush = fg_waits_flush,
                                 .in_child = in_child,
                                 .interrupt = fg_waits_end,
                                 .end_thread = fg_waits_end};
