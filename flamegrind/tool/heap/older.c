#include "tool/heap/older.h"

#include "base/text.h"
#include "tool/state.h"
#include "tool/warnings.h"

enum { NOTICEABLE = 64 << 10 };

static const char *since; // what began the counts, unless the program's start did
static bool is_forking;

void fg_older_note_start(void)
{
    since = "start";
    fg_heap_zero(&fg_state.tracker->heap);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    is_forking = true;
}

static void reset(void)
{
    since = is_forking ? "fork" : "reset";
    is_forking = false;
}

static void complete(fg_profile *profile)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    if (!since)
        return;
    fg_profile_set_fact(profile, "counted-since", since);
    fg_profile_set_number_fact(profile, "older-freed", heap->older_freed);
    bool misleads = heap->older_freed >= FG_MAX((uint64_t)NOTICEABLE, heap->live / 2);
    if (!heap->peak || !(fg_text_equal(since, "reset") ? heap->older_freed != 0 : misleads))
        return;
    bool has_grown = heap->live >= heap->older_freed;
    char freed[FG_NUMBER_SIZE], net[FG_NUMBER_SIZE];
    fg_text_grouped_number(freed, heap->older_freed, 0);
    fg_text_grouped_number(
        net, has_grown ? heap->live - heap->older_freed : heap->older_freed - heap->live, 0);
    fg_warnings_add(profile,
                    "The heap's figures leave out blocks from before the %s, and %s bytes of those "
                    "were freed. Net of them, the heap changed by %s%s bytes.",
                    fg_text_equal(since, "start") ? "start of counting" : since, freed,
                    has_grown ? "+" : "-", net);
}

const fg_hooks fg_older_hooks = {.reset = reset, .complete = complete, .in_child = in_child};
