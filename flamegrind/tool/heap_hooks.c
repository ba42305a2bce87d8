#include "tool/heap_hooks.h"

#include "tool/arch.h"
#include "tool/ir.h"
#include "tool/routines.h"
#include "tool/state.h"
#include "tool/warnings.h"
#include "track/requests.h"

static bool has_size_frames;

const fg_option fg_heap_hooks_options[] = {
    {"--size-classes", "no|yes", "no", "add the size class as the top frame of heap stacks",
     fg_options_parse_bool, &has_size_frames, FG_OPTION_COUNTS},
    {0}};

void fg_heap_hooks_init(void)
{
    if (has_size_frames)
        fg_tracker_add_size_frames(fg_state.tracker);
}

static UWord argument(const VexGuestArchState *guest, unsigned number)
{
    return number ? fg_arch_argument(guest, number - 1) : 0;
}

static void enter_allocator(VexGuestArchState *guest, const fg_allocator *allocator)
{
    fg_request request = {.size = argument(guest, allocator->size),
                          .result_address = argument(guest, allocator->result),
                          .layer = allocator->layer};
    // A product that overflows is a request that will fail, not one for nothing.
    if (allocator->count &&
        __builtin_mul_overflow(request.size, argument(guest, allocator->count), &request.size))
        request.size = SIZE_MAX;
    fg_cursor *cursor = fg_state_cursor(guest);
    fg_requests_begin(fg_state.tracker, fg_state_read(cursor), request,
                      argument(guest, allocator->block));
    fg_state_write(cursor);
}

static void enter_deallocator(VexGuestArchState *guest, const fg_allocator *allocator)
{
    fg_state.tracker->clock = fg_state_cursor(guest)->clock;
    fg_requests_free(fg_state.tracker, fg_state.running, argument(guest, allocator->block),
                     allocator->layer);
}

void fg_heap_hooks_entry(IRSB *ir, const fg_allocator *allocator)
{
    if (allocator->size)
        FG_IR_CALL(ir, NULL, enter_allocator, fg_ir_address(allocator));
    else
        FG_IR_CALL(ir, NULL, enter_deallocator, fg_ir_address(allocator));
}

void fg_heap_hooks_return(const VexGuestArchState *guest, fg_thread *thread, Addr sp)
{
    const fg_request *request = fg_requests_returning(thread, sp);
    if (!request)
        return;
    Addr address = guest->FG_RESULT;
    if (request->result_address) {
        bool is_stored =
            !(UInt)address && fg_client_can_read(request->result_address, sizeof(Addr));
        address = is_stored ? *(const Addr *)request->result_address : 0;
    }
    fg_requests_complete(fg_state.tracker, thread, address);
}

void fg_heap_hooks_exit(IRSB *ir)
{
    (void)ir;
}

void fg_heap_hooks_end_thread(ThreadId tid)
{
    (void)tid;
}

void fg_heap_hooks_map(Addr start, SizeT size)
{
    (void)start, (void)size;
}

void fg_heap_hooks_unmap(Addr start, SizeT size)
{
    (void)start, (void)size;
}

bool fg_heap_hooks_request(ThreadId tid, const UWord *arguments, UWord *result)
{
    (void)tid, (void)arguments, (void)result;
    return false;
}

void fg_heap_hooks_finish(fg_profile *profile, fg_export_extras *extras)
{
    (void)extras;
    if (!fg_routines_has_allocator())
        fg_warnings_add(profile, "No allocator was found, so the heap was not measured. Keep the "
                                 "symbols of a static program, or name its allocator with "
                                 "--alloc-fn.");
}

fg_metric_set fg_heap_hooks_metrics(void)
{
    fg_metric_set size_classes =
        FG_METRIC_BIT(FG_KNOWN_METRICS) - FG_METRIC_BIT(FG_FIRST_SIZE_CLASS);
    return FG_METRIC_BIT(FG_ALLOC) | FG_METRIC_BIT(FG_ALLOCS) | FG_METRIC_BIT(FG_PEAK) |
           FG_METRIC_BIT(FG_LIVE) | FG_METRIC_BIT(FG_TEMPORARY) | FG_METRIC_BIT(FG_REALLOCS) |
           FG_METRIC_BIT(FG_LIFETIME) | size_classes;
}
