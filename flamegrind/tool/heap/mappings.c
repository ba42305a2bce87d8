#include "tool/heap/mappings.h"

#include "tool/heap/system_code.h"
#include "tool/heap/unexplained.h"
#include "tool/options.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "track/heap/pages.h"
#include "track/heap/pieces.h"
#include "track/heap/requests.h"

// The program's own mappings are only kept in case one turns out to be its malloc's arena.
enum { SMALLEST_ARENA = 1 << 16, MANY_MAPPINGS = 1 << 10 };

fg_ranges fg_mappings;

static fg_thread *caller(void)
{
    return fg_threads_find(VG_(get_running_tid)());
}

static void note_purpose(const fg_thread *thread, Addr start, SizeT size)
{
    fg_purpose purpose = fg_requests_current(thread->stack)
                             ? FG_PURPOSE_ALLOCATOR
                             : fg_system_code_purpose(thread->stack->context->id);
    fg_range range = {start, start + size};
    fg_unexplained_add(thread, range, purpose);
    // An allocator can make far more mappings than are cheap to keep apart, so neighbours merge.
    size_t below = fg_ranges_search(&fg_mappings, start - 1);
    if (purpose == FG_PURPOSE_ALLOCATOR && below < fg_mappings.count &&
        fg_mappings.items[below].tag == purpose)
        range.start = FG_MIN(start, fg_mappings.items[below].range.start);
    bool may_be_arena = size >= SMALLEST_ARENA && fg_mappings.count < MANY_MAPPINGS;
    fg_ranges_set(&fg_mappings, range, purpose != FG_PURPOSE_PROGRAM || may_be_arena ? purpose : 0);
}

void fg_mappings_add(Addr start, SizeT size)
{
    fg_thread *thread = caller();
    if (!thread)
        return;
    fg_tracker *tracker = fg_state.tracker;
    fg_heap_actor actor = fg_requests_actor(tracker, thread);
    if (fg_options.pages_as_heap) {
        fg_pages_map(&actor, fg_requests_context(tracker, thread->stack->context, size), start,
                     size);
    } else {
        fg_pieces_unmap(&actor, start, start + size);
        note_purpose(thread, start, size);
    }
}

void fg_mappings_remove(Addr start, SizeT size)
{
    fg_thread *thread = caller();
    if (!thread)
        return;
    fg_heap_actor actor = fg_requests_actor(fg_state.tracker, thread);
    if (fg_options.pages_as_heap) {
        fg_pages_unmap(&actor, start, size);
    } else {
        fg_pieces_unmap(&actor, start, start + size);
        fg_ranges_set(&fg_mappings, (fg_range){start, start + size}, 0);
        fg_unexplained_remove((fg_range){start, start + size});
    }
}

// Valgrind goes on to report any growth as a new mapping, and the old range as unmapped.
static void move(Addr from, Addr to, SizeT size)
{
    if (!fg_options.pages_as_heap) {
        fg_mappings_add(to, size);
        return;
    }
    fg_heap_actor actor = fg_requests_actor(fg_state.tracker, caller());
    fg_pages_move(&actor, from, to, size);
}

static void grow_break(Addr start, SizeT size, ThreadId tid)
{
    (void)tid;
    fg_mappings_add(start, size);
}

void fg_mappings_init(void)
{
    VG_(track_new_mem_brk)(grow_break);
    VG_(track_die_mem_brk)(fg_mappings_remove);
    VG_(track_copy_mem_remap)(move);
}
