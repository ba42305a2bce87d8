#include "tool/bytes/phases.h"

#include "tool/state.h"

enum {
    CLONE_ID_ARGUMENT = 2, // where the new thread's id is stored, until it ends
    DEEPEST_LIBRARY = 4    // in frames, from one of its entry points to a read of that id
};

typedef struct {
    fg_phase_id latest;
    fg_phase_id creation; // its creator's last phase before it
    fg_phase_id join;     // its joiner's first phase after it
    Addr id_address;      // in the C library's record, which lies just above the stack
    Addr stack_limit;
} thread;

UWord fg_phases_current;

static bool is_on;
static FG_ARRAY(thread) threads; // by number
static fg_ids numbers;           // by ThreadId
static fg_ids phases;            // their threads' numbers
static fg_map joinable;          // the threads that have ended, by `id_address`
static fg_map last_owners;       // the same, but they stay when they are joined
static uint32_t unjoined;
static Addr next_id_address;
static void (*at_reuse)(Addr start, size_t size);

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

void fg_phases_at_reuse(void (*callback)(Addr start, size_t size))
{
    at_reuse = callback;
}

// The C library also reads a thread's id to detach it, or to see whether its stack is free. That
// orders nothing, since the thread need not have ended by then. Code with no names is taken to
// join.
static bool is_joining(void)
{
    const fg_context *rows = fg_state.tracker->contexts.tree.contexts.items;
    fg_context_id id = fg_state_cursor()->context->id;
    for (int i = 0; id && i < DEEPEST_LIBRARY; i++, id = rows[id].parent) {
        const char *name = fg_symbols_name(fg_state.tracker->symbols, rows[id].function);
        if (VG_(strstr)(name, "pthread_") || VG_(strstr)(name, "free_stacks"))
            return VG_(strstr)(name, "join");
    }
    return true;
}

void fg_phases_note_read(Addr address)
{
    uint32_t ended = joinable.count ? fg_map_get(&joinable, address) : 0;
    if (!ended || !fg_phases_current || !is_joining())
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
    const thread *former = &threads.items[fg_map_get(&last_owners, next_id_address)];
    if (former->stack_limit && former->stack_limit < next_id_address)
        at_reuse(former->stack_limit, next_id_address + VKI_PAGE_SIZE - former->stack_limit);
    fg_map_remove(&joinable, next_id_address);
    begin_phase(numbers.items[tid]);
    if (creator)
        begin_phase(creator);
    unjoined++;
}

static void end_thread(ThreadId tid)
{
    thread *ended = &threads.items[numbers.items[tid]];
    if (!is_on || !ended->id_address)
        return;
    ended->stack_limit = VG_(thread_get_stack_max)(tid) - VG_(thread_get_stack_size)(tid);
    fg_map_set(&joinable, ended->id_address, numbers.items[tid]);
    fg_map_set(&last_owners, ended->id_address, numbers.items[tid]);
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
