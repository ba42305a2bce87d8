#include "tool/heap/heap_hooks.h"

#include "tool/arch.h"
#include "tool/code/routines.h"
#include "tool/code/specs.h"
#include "tool/heap/mappings.h"
#include "tool/heap/pools.h"
#include "tool/heap/roots.h"
#include "tool/heap/special_calls.h"
#include "tool/heap/system_code.h"
#include "tool/ir/ir.h"
#include "tool/ir/transfers.h"
#include "tool/leak_errors.h"
#include "tool/state.h"
#include "track/heap/requests.h"

static bool has_size_frames, checks_leaks;

static const fg_option options[] = {
    {"--leak-check", "no|yes|full|summary", "yes", "find which live blocks are leaked",
     fg_leak_errors_parse_check, &checks_leaks, 0},
    {"--alloc-fn", "NAME[,KEY=VALUE...]", NULL,
     "a wrapper, to be the leaf of heap stacks; or\nwith size=N an allocator, whose argument N\n"
     "is the size. Other keys: count=N, resize=N,\nresult=N, free=NAME and its block=N.\nMay be "
     "repeated",
     fg_specs_parse, NULL, FG_OPTION_COUNTS},
    {"--size-classes", "no|yes", "no", "add the size class as the top frame of heap\nstacks",
     fg_options_parse_bool, &has_size_frames, FG_OPTION_COUNTS},
    {"--pages-as-heap", "no|yes", "no", "count mmap and brk, not the allocator",
     fg_options_parse_bool, &fg_options.pages_as_heap, FG_OPTION_COUNTS},
    {0}};

static bool has_leak_metrics(void)
{
    return checks_leaks && !fg_options.pages_as_heap;
}

static fg_metric_set metrics(void)
{
    return has_leak_metrics() ? fg_metrics_recorded_with(FG_WITH_LEAK_CHECK) : 0;
}

static void enter_deallocator(const fg_allocator *allocator)
{
    fg_state.tracker->clock = fg_state_cursor()->clock;
    fg_requests_free(fg_state.tracker, fg_state.running, fg_entry_argument(allocator->block),
                     allocator->layer, allocator->owner);
}

static void enter_allocator(const fg_allocator *allocator)
{
    if (fg_requests_is_nested(fg_state.running->stack, allocator->layer)) {
        if (allocator->block && allocator->layer != FG_LAYER_CUSTOM && !allocator->is_in_place)
            enter_deallocator(allocator);
        return;
    }
    // A product that overflows is a request that will fail, not one for nothing.
    size_t size = fg_entry_argument(allocator->size);
    if (allocator->count &&
        __builtin_mul_overflow(size, fg_entry_argument(allocator->count), &size))
        size = SIZE_MAX;
    fg_request request = {.size = size,
                          .old_address = fg_entry_argument(allocator->block),
                          .result_address = fg_entry_argument(allocator->result),
                          .owner = allocator->owner,
                          .layer = allocator->layer,
                          .is_in_place = allocator->is_in_place};
    fg_cursor *cursor = fg_state_cursor();
    fg_requests_begin(fg_state.tracker, fg_state_read(cursor), request);
    if (fg_special_calls_includes(allocator))
        fg_special_calls_begin(allocator);
    fg_state_write(cursor);
}

void fg_heap_hooks_entry(IRSB *ir, const fg_allocator *allocator)
{
    if (allocator->size || allocator->role == FG_ROLE_STRING)
        FG_IR_CALL(ir, NULL, enter_allocator, fg_ir_address(allocator));
    else if (allocator->block)
        FG_IR_CALL(ir, NULL, enter_deallocator, fg_ir_address(allocator));
    else if (allocator->role)
        FG_IR_CALL(ir, NULL, fg_special_calls_enter, fg_ir_address(allocator));
}

static void leave_allocator(fg_thread *thread, Addr sp)
{
    const fg_request *request = fg_requests_returning(thread, sp);
    if (!request)
        return;
    Addr address = fg_state.guest->FG_RESULT;
    if (request->is_in_place) {
        address = address >= request->size ? request->old_address : 0;
    } else if (request->result_address) {
        bool is_stored =
            !(UInt)address && fg_client_can_read(request->result_address, sizeof(Addr));
        address = is_stored ? *(const Addr *)request->result_address : 0;
    }
    if (request->special)
        fg_special_calls_complete(thread, address);
    else
        fg_requests_complete(fg_state.tracker, thread, address);
}

void fg_heap_hooks_exit(IRSB *ir)
{
    FG_IR_CALL(ir, NULL, fg_roots_note_exit, NULL);
}

static void end_thread(ThreadId tid)
{
    if (has_leak_metrics())
        fg_roots_end_thread(tid);
}

static void start(void)
{
    if (fg_options.pages_as_heap && fg_specs_exist())
        fg_options_refuse("--pages-as-heap", "yes",
                          "it counts no allocator, so it cannot go with --alloc-fn");
    if (has_size_frames)
        fg_tracker_add_size_frames(fg_state.tracker);
    fg_pools_init(fg_specs_init());
    fg_mappings_init();
    fg_transfers_watch_returns(leave_allocator);
}

static void measure(fg_export_extras *extras)
{
    if (has_leak_metrics() && fg_state.tracker->heap.live)
        fg_roots_search(extras);
}

const fg_hooks fg_heap_hooks = {.options = options,
                                .metrics = metrics,
                                .start = start,
                                .measure = measure,
                                .complete = fg_specs_add_facts,
                                .end_thread = end_thread};
