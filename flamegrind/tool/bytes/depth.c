// A stack pointer that is replaced, and not just adjusted, may be an alloca or a switch to another
// stack. Only the next transfer tells which, so what is found until then is provisional.
#include "tool/bytes/depth.h"

#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/statements.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "tool/warnings.h"

enum { SP_OFFSET = offsetof(VexGuestArchState, FG_SP) };

// A recursion makes a new record at each call, so only the frames that have changed are copied:
// this many from the top, and then as far as one that has the same address and the same stack.
enum { ALWAYS_COPIED = 32 };

// A runtime that rewrites its frames may go this far down. No other stack starts so near.
enum { LARGEST_REWRITE = 256 };

typedef struct {
    FG_ARRAY(fg_frame) frames;
    fg_node *context;
    Addr sp; // 0 if there is no record
} deepest;

typedef struct {
    deepest certain, provisional;
    Addr floor; // another stack lies below this, or 0
} thread_depth;

typedef enum { ADJUSTED, REPLACED, ADJUSTED_AFTER_REPLACING } sp_change;

static bool is_on;
static thread_depth *threads; // by ThreadId
static fg_column ended;       // the bytes of the threads that have ended, by context

// The part of the running thread's stack that it has not reached yet.
static struct {
    Addr start, size;
} unreached;

static const fg_option options[] = {{"--stacks", "no|yes", "no",
                                     "find each frame's bytes when its thread's\nstack was deepest",
                                     fg_options_parse_bool, &is_on, FG_OPTION_COUNTS},
                                    {0}};

static void record(deepest *record, const fg_frame *frames, size_t count, fg_node *context, Addr sp)
{
    size_t known = record->frames.count;
    FG_RESIZE(&record->frames, count);
    for (size_t i = count; i--;) {
        fg_frame *copy = &record->frames.items[i];
        if (i < known && count - i > ALWAYS_COPIED && copy->sp == frames[i].sp &&
            copy->caller == frames[i].caller)
            break;
        *copy = frames[i];
    }
    record->context = context;
    record->sp = sp;
}

// Watches every address. The thread may have no stack yet, so the next move of the stack pointer
// finds the bounds.
static void resume(ThreadId tid)
{
    (void)tid;
    unreached.start = 0;
    unreached.size = ~(Addr)0;
}

// Valgrind takes a thread's stack to reach down to the start of its mapping. Without a guard page
// there, the program has cut the stack from memory that can hold others, as Go does.
static bool has_guard_page(const fg_thread *thread)
{
    const NSegment *own = VG_(am_find_nsegment)(fg_stack_base(thread->home) - FG_BASE_SLACK - 1);
    const NSegment *below = own && own->start ? VG_(am_find_nsegment)(own->start - 1) : NULL;
    return below && (below->kind == SkResvn ? below->smode == SmUpper : !below->hasR);
}

static bool is_on_alternate_stack(ThreadId tid, Addr sp)
{
    return sp - VG_(thread_get_altstack_min)(tid) < VG_(thread_get_altstack_size)(tid);
}

static Addr lowest_sp(const deepest *record, const fg_thread *thread)
{
    return record->sp ? record->sp : fg_stack_base(thread->home);
}

static void settle(thread_depth *own, bool is_at_home)
{
    if (own->provisional.sp && is_at_home) {
        deepest former = own->certain;
        own->certain = own->provisional;
        own->provisional = former;
    }
    own->provisional.sp = 0;
}

static void go_deeper(Addr sp, UWord change)
{
    const fg_cursor *cursor = fg_state_cursor();
    const fg_thread *thread = fg_state.running;
    const fg_stack *stack = thread->stack;
    ThreadId tid = VG_(get_running_tid)();
    thread_depth *own = &threads[tid];
    bool is_certain = change == ADJUSTED && !(cursor->context->flags & FG_NODE_SWITCHING);
    if (is_certain || stack != thread->home)
        settle(own, stack == thread->home);

    Addr lowest = lowest_sp(own->provisional.sp ? &own->provisional : &own->certain, thread);
    bool is_deeper =
        sp < lowest && sp >= FG_MAX(thread->home_limit, own->floor) && stack == thread->home;
    // The tracker takes a call that is made on another stack in the same mapping for an alloca.
    if (is_deeper && change == REPLACED && lowest - sp > LARGEST_REWRITE && !has_guard_page(thread))
        own->floor = sp + 1;
    else if (is_deeper && !is_on_alternate_stack(tid, sp) &&
             fg_contexts_is_collected(&fg_state.tracker->contexts, cursor->context))
        record(is_certain ? &own->certain : &own->provisional, stack->frames.items,
               (size_t)(cursor->top - stack->frames.items) + 1, cursor->context, sp);

    lowest = lowest_sp(&own->certain, thread);
    unreached.start = FG_MAX(thread->home_limit, own->floor);
    unreached.size = lowest > unreached.start ? lowest - unreached.start : 0;
    if (own->provisional.sp)
        resume(tid);
}

// if (sp - unreached.start < unreached.size) go_deeper(sp, change);
static void check(IRSB *ir, IRExpr *sp, sp_change change)
{
    IRExpr *start = fg_ir_load(ir, FG_WORD, fg_ir_address(&unreached.start), 0);
    IRExpr *size = fg_ir_load(ir, FG_WORD, fg_ir_address(&unreached.size), 0);
    IRExpr *is_reached = fg_ir_at_least(ir, fg_ir_apply(ir, Iop_Sub8, sp, start), size);
    FG_IR_CALL(ir, fg_ir_assign(ir, IRExpr_Unop(Iop_Not1, is_reached)), go_deeper, sp,
               fg_ir_word(change));
}

static bool is_in_final_call(const IRSB *in, Int index)
{
    while (++index < in->stmts_used)
        if (in->stmts[index]->tag == Ist_IMark)
            return false;
    return FG_CALL_SIZE != 0 && in->jumpkind == Ijk_Call;
}

// A return address belongs to the frame of the function that is called.
void fg_depth_statement(IRSB *out, const IRSB *in, Int index, bool has_replaced_sp)
{
    if (!is_on)
        return;
    if (index == in->stmts_used) {
        if (is_in_final_call(in, index))
            check(out, fg_ir_get(out, FG_WORD, SP_OFFSET), ADJUSTED);
        return;
    }
    const IRStmt *put = in->stmts[index];
    if (put->tag == Ist_Put && put->Ist.Put.offset == SP_OFFSET &&
        typeOfIRExpr(in->tyenv, put->Ist.Put.data) == FG_WORD && !is_in_final_call(in, index))
        check(out, put->Ist.Put.data,
              fg_statements_replaces_sp(in, index) ? REPLACED
              : has_replaced_sp                    ? ADJUSTED_AFTER_REPLACING
                                                   : ADJUSTED);
}

// A frame reaches from where its caller's ends to where its callee's starts.
static void add_frames(fg_column *bytes, const deepest *record)
{
    if (!record->sp)
        return;
    const fg_frame *frames = record->frames.items;
    Addr top = fg_frame_sp(&frames[0]) - FG_BASE_SLACK;
    for (size_t i = 1; i < record->frames.count; i++) {
        Addr bottom = fg_frame_sp(&frames[i]);
        if (bottom < top && bottom >= record->sp) {
            fg_column_add(bytes, frames[i].caller->id, top - bottom);
            top = bottom;
        }
    }
    fg_column_add(bytes, record->context->id, top > record->sp ? top - record->sp : 0);
}

// A frame that overflows the stack can end past all that generated code watches.
static void note_overflow(ThreadId tid)
{
    const fg_thread *thread = is_on ? fg_threads_find(tid) : NULL;
    if (!thread || thread->stack != thread->home)
        return;
    const fg_stack *stack = thread->stack;
    Addr sp = VG_(get_SP)(tid);
    deepest *own = &threads[tid].certain;
    if (sp < thread->home_limit && sp < own->sp && !fg_client_can_read(sp, 1) &&
        fg_frame_sp(&FG_LAST(&stack->frames)) >= thread->home_limit)
        record(own, stack->frames.items, stack->frames.count, stack->context, sp);
}

// A handler's frames hide that a switch is under way. An alloca shows again when it has returned.
static void interrupt(ThreadId tid)
{
    if (is_on)
        threads[tid].provisional.sp = 0;
    note_overflow(tid);
}

static void forget(ThreadId tid)
{
    FG_RELEASE(&threads[tid].certain.frames);
    FG_RELEASE(&threads[tid].provisional.frames);
    threads[tid].certain.sp = threads[tid].provisional.sp = 0;
}

static void end_thread(ThreadId tid)
{
    if (!is_on)
        return;
    note_overflow(tid);
    add_frames(&ended, &threads[tid].certain);
    forget(tid);
    threads[tid].floor = 0;
}

static void measure(fg_export_extras *extras)
{
    (void)extras;
    fg_column *bytes = &fg_state.tracker->costs.by_node[FG_STACK];
    FG_RELEASE(bytes);
    for (size_t id = 0; id < ended.count; id++)
        fg_column_add(bytes, id, ended.items[id]);
    for (ThreadId tid = 1; is_on && tid < VG_N_THREADS; tid++)
        add_frames(bytes, &threads[tid].certain);
}

static void complete(fg_profile *profile)
{
    if (is_on && fg_state.tracker->has_run_fibers)
        fg_warnings_add(profile, "--stacks only measures the stack that each thread started on, so "
                                 "those of fibers and goroutines are not in the metric stack.");
}

static void reset(void)
{
    FG_RELEASE(&ended);
    for (ThreadId tid = 1; is_on && tid < VG_N_THREADS; tid++)
        forget(tid);
}

static void start(void)
{
    if (is_on)
        threads = fg_host_allocate(VG_N_THREADS * sizeof *threads);
}

static fg_metric_set metrics(void)
{
    return is_on ? fg_metrics_recorded_with(FG_WITH_STACKS) : 0;
}

const fg_hooks fg_depth_hooks = {.options = options,
                                 .metrics = metrics,
                                 .start = start,
                                 .reset = reset,
                                 .measure = measure,
                                 .complete = complete,
                                 .interrupt = interrupt,
                                 .begin_timeslice = resume,
                                 .end_thread = end_thread};
