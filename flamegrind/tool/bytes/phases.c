#include "tool/bytes/phases.h"

enum { CLONE_ID_ARGUMENT = 2 }; // where the new thread's id is stored, until it ends

typedef struct {
    fg_phase_id latest;
    fg_phase_id creation; // its creator's last phase before it
    fg_phase_id join;     // its joiner's first phase after it
    Addr id_address;
} thread;

UWord fg_phases_current;

static bool is_on;
static FG_ARRAY(thread) threads; // by number
static fg_ids numbers;           // by ThreadId
static fg_ids phases;            // their threads' numbers
static fg_map joinable;          // the threads that have ended, by `id_address`
static uint32_t unjoined;
static Addr next_id_address;

uint32_t fg_phases_thread(fg_phase_id phase)
{
    return phases.items[phase];
}

static thread *thread_of(fg_phase_id phase)
{
    return &threads.items[phases.items[phase]];
}

static fg_phase_id begin_phase(uint32_t number)
{
    FG_PUSH(&phases, number);
    return threads.items[number].latest = (fg_phase_id)phases.count - 1;
}

// Goes forward from `a` by joins, and back from `b` by creations, to meet in one thread.
static bool precedes(fg_phase_id a, fg_phase_id b)
{
    for (; a && a <= b; a = thread_of(a)->join)
        for (fg_phase_id before = b; before >= a; before = thread_of(before)->creation)
            if (thread_of(before) == thread_of(a))
                return true;
    return false;
}

bool fg_phases_can_overlap(fg_phase_id a, fg_phase_id b)
{
    return !precedes(FG_MIN(a, b), FG_MAX(a, b));
}

static void resume(ThreadId tid)
{
    fg_phases_current = unjoined > 1 ? threads.items[numbers.items[tid]].latest : 0;
}

void fg_phases_note_read(Addr address)
{
    uint32_t ended = joinable.count ? fg_map_get(&joinable, address) : 0;
    if (!ended)
        return;
    fg_map_remove(&joinable, address);
    threads.items[ended].join = begin_phase(phases.items[fg_phases_current]);
    unjoined--;
    resume(VG_(get_running_tid)());
}

static void system_call(UInt number, const UWord *arguments)
{
    if (number == __NR_clone)
        next_id_address = arguments[0] & VKI_CLONE_PARENT_SETTID ? arguments[CLONE_ID_ARGUMENT] : 0;
}

static void create_thread(ThreadId parent, ThreadId tid, fg_thread *track)
{
    (void)track;
    if (!is_on)
        return;
    uint32_t creator = numbers.items[parent];
    thread created = {.creation = threads.items[creator].latest, .id_address = next_id_address};
    numbers.items[tid] = (uint32_t)threads.count;
    FG_PUSH(&threads, created);
    fg_map_remove(&joinable, next_id_address);
    begin_phase(numbers.items[tid]);
    if (creator)
        begin_phase(creator);
    unjoined++;
}

static void end_thread(ThreadId tid)
{
    if (is_on && threads.items[numbers.items[tid]].id_address)
        fg_map_set(&joinable, threads.items[numbers.items[tid]].id_address, numbers.items[tid]);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    fg_map_release(&joinable);
    unjoined = 1;
}

static void start(void)
{
    is_on = fg_hooks_metrics() & FG_METRIC_BIT(FG_FALSE_SHARING);
    FG_RESIZE(&threads, 1);
    FG_RESIZE(&phases, 1);
    FG_RESIZE(&numbers, VG_N_THREADS);
}

const fg_hooks fg_phases_hooks = {.start = start,
                                  .in_child = in_child,
                                  .system_call = system_call,
                                  .create_thread = create_thread,
                                  .begin_timeslice = resume,
                                  .end_thread = end_thread};
