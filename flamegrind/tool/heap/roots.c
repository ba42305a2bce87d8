#include "tool/heap/roots.h"

#include "tool/arch.h"
#include "tool/heap/mappings.h"
#include "tool/heap/memory.h"
#include "tool/heap/special_calls.h"
#include "tool/heap/system_code.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "track/heap/leaks.h"

enum { MAX_REGISTERS = 40 };

typedef struct {
    ThreadId tid;
    fg_range stack; // the whole of it; empty if it lies in other memory of the program's
    Addr lowest_used;
    UWord registers[MAX_REGISTERS];
    unsigned register_count;
} thread_roots;

// Valgrind ends a process's threads one by one. Those that ended with no instruction run since were
// alive until the end.
static FG_ARRAY(thread_roots) just_ended;
static uint64_t end_time;

// The frames of exit lie over those of earlier calls, and have gaps in which old pointers show.
// So a thread that has been through exit is taken as it was when it went in.
static thread_roots at_exit;

static thread_roots *being_read;

void fg_roots_note_exit(void)
{
    const VexGuestArchState *guest = fg_state.guest;
    at_exit = (thread_roots){.tid = VG_(get_running_tid)(), .lowest_used = guest->FG_SP};
#define KEEP(name) at_exit.registers[at_exit.register_count++] = guest->guest_##name;
    FG_CALLEE_SAVED(KEEP)
#undef KEEP
}

static void take_register(ThreadId tid, const HChar *name, UWord value)
{
    (void)name;
    if (tid == being_read->tid && being_read->register_count < MAX_REGISTERS)
        being_read->registers[being_read->register_count++] = value;
}

static fg_range find_stack(Addr top)
{
    size_t index = fg_ranges_search(&fg_mappings, top);
    if (index < fg_mappings.count && fg_mappings.items[index].range.start <= top) {
        fg_tagged_range mapping = fg_mappings.items[index];
        return mapping.tag == FG_PURPOSE_STACK ? mapping.range : (fg_range){0, 0};
    }
    // The first thread's has room reserved below it.
    const NSegment *segment = VG_(am_find_nsegment)(top);
    const NSegment *below = segment ? VG_(am_find_nsegment)(segment->start - 1) : NULL;
    if (!below || below->kind != SkResvn || below->smode != SmUpper)
        return (fg_range){0, 0};
    return (fg_range){segment->start, segment->end + 1};
}

static thread_roots read_thread(ThreadId tid)
{
    const fg_thread *thread = fg_threads_find(tid);
    thread_roots roots = {.tid = tid};
    if (thread && at_exit.tid == tid && fg_system_code_has_exited(thread->stack->context->id)) {
        roots = at_exit;
    } else {
        roots.lowest_used = VG_(get_SP)(tid) - VG_STACK_REDZONE_SZB;
        being_read = &roots;
        VG_(apply_to_GP_regs)(take_register);
        being_read = NULL;
    }
    roots.stack = find_stack(VG_(thread_get_stack_max)(tid));

    // On a fiber or a signal stack, there is no telling how much of the thread's own is in use.
    Addr sp = roots.lowest_used;
    bool is_away = (thread && thread->stack != thread->home) || sp < roots.stack.start ||
                   sp >= roots.stack.end ||
                   sp - VG_(thread_get_altstack_min)(tid) < VG_(thread_get_altstack_size)(tid);
    if (is_away)
        roots.lowest_used = roots.stack.start;
    return roots;
}

static void forget_earlier_threads(void)
{
    if (end_time != fg_state.tracker->clock)
        just_ended.count = 0;
    end_time = fg_state.tracker->clock;
}

void fg_roots_end_thread(ThreadId tid)
{
    forget_earlier_threads();
    FG_PUSH(&just_ended, read_thread(tid));
}

static void add_thread(fg_leaks *search, const thread_roots *roots, fg_ranges *skipped)
{
    for (unsigned i = 0; i < roots->register_count; i++)
        fg_leaks_add_register(search, roots->registers[i]);
    fg_leaks_add_stack(search, (fg_range){roots->lowest_used, roots->stack.end});
    fg_ranges_set(skipped, roots->stack, FG_PURPOSE_STACK);
}

static void add_threads(fg_leaks *search, fg_ranges *skipped)
{
    forget_earlier_threads();
    for (size_t i = 0; i < just_ended.count; i++)
        add_thread(search, &just_ended.items[i], skipped);
    ThreadId tid;
    Addr sp, top;
    for (VG_(thread_stack_reset_iter)(&tid); VG_(thread_stack_next)(&tid, &sp, &top);) {
        thread_roots roots = read_thread(tid);
        add_thread(search, &roots, skipped);
    }
}

// A mapping or an array that malloc hands out is its own, whoever made it.
static void skip_mappings(const fg_leaks *search, fg_ranges *skipped)
{
    for (size_t i = 0; i < fg_mappings.count; i++) {
        fg_tagged_range mapping = fg_mappings.items[i];
        if (mapping.tag != FG_PURPOSE_PROGRAM || fg_leaks_has_block(search, mapping.range))
            FG_PUSH(skipped, mapping);
    }
}

static void skip_variables(const fg_leaks *search, const DebugInfo *info, fg_ranges *skipped)
{
    if (fg_system_code_is_allocator_library(VG_(DebugInfo_get_filename)(info))) {
        Addr start = VG_(DebugInfo_get_bss_avma)(info);
        fg_ranges_set(skipped, (fg_range){start, start + VG_(DebugInfo_get_bss_size)(info)},
                      FG_PURPOSE_ALLOCATOR);
    }
    for (Int i = 0; i < VG_(DebugInfo_syms_howmany)(info); i++) {
        Addr start;
        UInt size;
        const HChar *name;
        Bool is_text;
        VG_(DebugInfo_syms_getidx)(info, i, &start, &size, &name, NULL, &is_text, NULL, NULL);
        fg_range range = {start, start + size};
        if (!is_text && (fg_system_code_is_false_root(name) || fg_leaks_has_block(search, range)))
            fg_ranges_set(skipped, range, FG_PURPOSE_ALLOCATOR);
    }
}

static void add_segment(fg_leaks *search, const NSegment *segment, const fg_ranges *skipped)
{
    const HChar *path = segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    // A file's read-only pages have few pointers, and many numbers that look like them.
    if (!segment->hasR || (segment->kind == SkFileC && !segment->hasW) ||
        (path && fg_system_code_is_allocator_library(path)))
        return;
    fg_range rest = {segment->start, segment->end + 1};
    for (size_t i = fg_ranges_search(skipped, rest.start);
         i < skipped->count && skipped->items[i].range.start < rest.end; i++) {
        if (skipped->items[i].range.start > rest.start)
            fg_leaks_add_memory(search, (fg_range){rest.start, skipped->items[i].range.start});
        rest.start = skipped->items[i].range.end;
    }
    if (rest.start < rest.end)
        fg_leaks_add_memory(search, rest);
}

static void add_segments(fg_leaks *search, const fg_ranges *skipped)
{
    FG_ARRAY(Addr) starts = {0};
    Int count = -1;
    while (count < 0) {
        FG_RESIZE(&starts, (size_t)-count);
        count = VG_(am_get_segment_starts)(SkAnonC | SkFileC | SkShmC, starts.items, -count);
    }
    for (Int i = 0; i < count; i++) {
        // The search allocates, which moves Valgrind's records of segments.
        NSegment segment = *VG_(am_find_nsegment)(starts.items[i]);
        add_segment(search, &segment, skipped);
    }
    FG_RELEASE(&starts);
}

void fg_roots_search(fg_export_extras *extras)
{
    static const fg_leak_host host = {fg_memory_readable, fg_memory_is_vtable,
                                      fg_system_code_holder, fg_special_calls_slack};
    fg_leaks search;
    fg_ranges skipped = {0};
    fg_memory_open();
    fg_leaks_begin(&search, &fg_state.tracker->heap, &host);
    skip_mappings(&search, &skipped);
    for (const DebugInfo *info = NULL; (info = VG_(next_DebugInfo)(info));)
        skip_variables(&search, info, &skipped);
    add_threads(&search, &skipped);
    add_segments(&search, &skipped);
    fg_leaks_finish(&search, extras);
    fg_memory_close();
    FG_RELEASE(&skipped);
}
