#include "tool/threads.h"

#include "tool/arch.h"
#include "tool/code/places.h"
#include "tool/code/routines.h"
#include "tool/ir/faults.h"
#include "tool/options.h"
#include "tool/state.h"

typedef struct {
    fg_thread track; // has no stack until the thread is about to run
    bool is_alive;
    bool is_entering_handler; // its registers will show where the handler is
    bool may_have_faulted;    // nothing else explains why it last left generated code
    bool used_last_tick;      // so any signal may follow, and only its number tells a fault
    Addr block;               // from the cursor
    unsigned serial;          // Valgrind's ids are reused
    Int kernel_id;
} thread;

static thread *threads; // by ThreadId
static unsigned thread_count, last_serial;
static void (*at_last_exit)(void);

static fg_string_id frame_name(const thread *self)
{
    char path[64], name[32] = "", text[80];
    VG_(sprintf)(path, "/proc/self/task/%d/comm", self->kernel_id);
    Int fd = self->kernel_id ? VG_(fd_open)(path, VKI_O_RDONLY, 0) : -1;
    if (fd >= 0) {
        Int length = VG_(read)(fd, name, sizeof name);
        name[FG_MAX(length, 1) - 1] = '\0';
        VG_(close)(fd);
    }
    // Until a thread is named, the kernel knows it by the name of Valgrind's executable.
    const char *shown = VG_(strncmp)(name, "flamegrind-", 11) ? name : "";
    if (!shown[0] && self->serial == 1)
        shown = "main";
    UInt length = VG_(sprintf)(text, "[thread %u%s%s]", self->serial, shown[0] ? " " : "", shown);
    return fg_symbols_frame_name(fg_state.tracker->symbols, text, length);
}

fg_string_id fg_threads_name(ThreadId tid)
{
    return frame_name(&threads[tid]);
}

static void update_name(const thread *self)
{
    if (!self->track.frame)
        return;
    fg_string_id name = frame_name(self);
    fg_state.tracker->symbols->functions.items[self->track.frame].name = name;
}

// Valgrind sets up a new thread's registers, and a handler's, after it has announced them.
static thread *prepared(ThreadId tid)
{
    static const fg_origin kernel;
    thread *self = &threads[tid];
    fg_tracker *tracker = fg_state.tracker;
    if (!self->track.stack) {
        fg_code code = fg_routines_code(VG_(get_IP)(tid));
        fg_tracker_start_thread(tracker, &self->track, VG_(get_SP)(tid), code.function);
        self->track.home_limit = VG_(thread_get_stack_max)(tid) - VG_(thread_get_stack_size)(tid);
    }
    if (self->is_entering_handler)
        fg_flow_call(tracker, &self->track, &kernel, fg_routines_code(VG_(get_IP)(tid)),
                     VG_(get_SP)(tid) + FG_CALL_SIZE);
    self->is_entering_handler = false;
    return self;
}

static void start_running(ThreadId tid, ULong blocks)
{
    (void)blocks;
    FG_HOOKS_CALL(begin_timeslice, tid);
    thread *self = prepared(tid);
    fg_state.running = &self->track;
    fg_state.guest = fg_state_guest(tid);
    fg_cursor *cursor = fg_state_cursor();
    cursor->block = self->block;
    fg_state_write(cursor);
}

static void read_cursor(ThreadId tid)
{
    const fg_cursor *cursor = fg_state_cursor();
    fg_state_read(cursor);
    fg_state.running = NULL;
    threads[tid].block = cursor->block;
    threads[tid].may_have_faulted = true;
}

// Other signals are only delivered when the time slice is used up, or around a system call.
static void stop_running(ThreadId tid, ULong blocks)
{
    if (!fg_state.running)
        return;
    FG_HOOKS_CALL(stop_running, );
    read_cursor(tid);
    Int slice_left = (Int)fg_state.guest->host_EvC_COUNTER;
    threads[tid].may_have_faulted = slice_left > 0 || VG_(is_exiting)(tid);
    threads[tid].used_last_tick = slice_left == 0;
    FG_HOOKS_CALL(end_timeslice, blocks);
}

static void correct_for_fault(ThreadId tid)
{
    thread *self = &threads[tid];
    if (self->may_have_faulted)
        fg_faults_correct(&self->track, self->block, VG_(get_IP)(tid));
    self->may_have_faulted = self->used_last_tick = false;
}

static fg_function_id signal_frame(Int signal)
{
    char name[32];
    if (signal < VKI_SIGRTMIN)
        VG_(sprintf)(name, "[signal %s]", VG_(signame)(signal));
    else
        VG_(sprintf)(name, "[signal SIG%d]", signal); // libraries disagree on what SIGRTMIN is
    return fg_symbols_named(fg_state.tracker->symbols, name, FG_KIND_SYNTHETIC);
}

static void begin_signal(ThreadId tid, Int signal, Bool is_on_alternate_stack)
{
    (void)is_on_alternate_stack;
    if (fg_state.running)
        read_cursor(tid);
    FG_HOOKS_CALL(interrupt, tid);
    thread *self = prepared(tid);
    self->may_have_faulted |=
        self->used_last_tick && (signal == VKI_SIGSEGV || signal == VKI_SIGILL);
    correct_for_fault(tid);
    Addr address = VG_(get_IP)(tid);
    fg_origin origin = fg_places_origin_at(address);
    fg_flow_signal(fg_state.tracker, &self->track, &origin, signal_frame(signal), address,
                   VG_(get_SP)(tid));
    self->is_entering_handler = true;
}

static void end_signal(ThreadId tid, Int signal)
{
    (void)signal;
    Addr address = VG_(get_IP)(tid);
    fg_flow_end_signal(fg_state.tracker, &threads[tid].track, fg_routines_code(address), address,
                       VG_(get_SP)(tid));
}

static void create_thread(ThreadId parent, ThreadId tid)
{
    thread *self = &threads[tid];
    *self = (thread){.is_alive = true, .serial = ++last_serial};
    thread_count++;
    FG_HOOKS_CALL(create_thread, parent, tid, &self->track);
    if (fg_options.separate_threads) {
        fg_function frame = {.name = frame_name(self), .kind = FG_KIND_THREAD};
        self->track.frame = fg_symbols_function(fg_state.tracker->symbols, frame);
    }
}

static void note_kernel_id(ThreadId tid)
{
    threads[tid].kernel_id = VG_(gettid)();
}

static void forget_thread(thread *self)
{
    if (self->track.stack)
        fg_tracker_end_thread(fg_state.tracker, &self->track);
    self->is_alive = false;
    thread_count--;
}

static void end_thread(ThreadId tid)
{
    thread *self = &threads[tid];
    if (!self->is_alive)
        return;
    correct_for_fault(tid);
    update_name(self);
    FG_HOOKS_CALL(end_thread, tid);
    if (thread_count == 1)
        at_last_exit();
    forget_thread(self);
}

static void start(void)
{
    threads = fg_host_allocate(VG_N_THREADS * sizeof *threads);
    VG_(track_pre_thread_ll_create)(create_thread);
    VG_(track_pre_thread_first_insn)(note_kernel_id);
    VG_(track_pre_thread_ll_exit)(end_thread);
    VG_(track_start_client_code)(start_running);
    VG_(track_stop_client_code)(stop_running);
    VG_(track_pre_deliver_signal)(begin_signal);
    VG_(track_post_deliver_signal)(end_signal);
}

fg_thread *fg_threads_find(ThreadId tid)
{
    return tid < VG_N_THREADS && threads[tid].track.stack ? &prepared(tid)->track : NULL;
}

// Gives the frames of separate threads the names that the threads have now.
static void update_names(void)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)
        if (threads[tid].is_alive)
            update_name(&threads[tid]);
}

void fg_threads_at_last_exit(void (*callback)(void))
{
    at_last_exit = callback;
}

void fg_threads_note_system_call(ThreadId tid)
{
    threads[tid].may_have_faulted = threads[tid].used_last_tick = false;
}

static void keep_only(ThreadId survivor)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)
        if (threads[tid].is_alive && tid != survivor)
            forget_thread(&threads[tid]);
    note_kernel_id(survivor);
}

const fg_hooks fg_threads_hooks = {.start = start, .flush = update_names, .in_child = keep_only};
