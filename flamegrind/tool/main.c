// Registers the tool with Valgrind, and passes on the events that concern the whole process.
#include "tool/arch.h"
#include "tool/bytes/bytes.h"
#include "tool/bytes/depth.h"
#include "tool/bytes/kernel_use.h"
#include "tool/bytes/phases.h"
#include "tool/call_order.h"
#include "tool/code/places.h"
#include "tool/codegen/codegen.h"
#include "tool/companion/companion.h"
#include "tool/control.h"
#include "tool/core_options.h"
#include "tool/heap/heap_hooks.h"
#include "tool/heap/mappings.h"
#include "tool/heap/older.h"
#include "tool/heap/special_calls.h"
#include "tool/heap/unexplained.h"
#include "tool/instrument.h"
#include "tool/ir/repeats.h"
#include "tool/ir/segments.h"
#include "tool/ir/transfers.h"
#include "tool/leak_errors.h"
#include "tool/output/dump.h"
#include "tool/output/facts.h"
#include "tool/output/limits.h"
#include "tool/output/lineage.h"
#include "tool/output/status.h"
#include "tool/regions.h"
#include "tool/remote_control.h"
#include "tool/runtimes/runtimes.h"
#include "tool/simulate/simulate.h"
#include "tool/simulate/time_model.h"
#include "tool/simulate/waits.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "tool/wake.h"

enum { AVERAGE_TRANSLATION_SIZE = 260 };

// In the order in which they hear of events. Those that can refuse an option start before the
// companion does, and transfers hand their counts to segments.
static const fg_hooks *const parts[] = {
    &fg_options_hooks,        &fg_core_options_hooks, &fg_lineage_hooks,   &fg_status_hooks,
    &fg_facts_hooks,          &fg_limits_hooks,       &fg_routines_hooks,  &fg_places_hooks,
    &fg_threads_hooks,        &fg_regions_hooks,      &fg_older_hooks,     &fg_special_calls_hooks,
    &fg_heap_hooks,           &fg_leak_errors_hooks,  &fg_transfers_hooks, &fg_segments_hooks,
    &fg_simulate_hooks,       &fg_time_model_hooks,   &fg_repeats_hooks,   &fg_call_order_hooks,
    &fg_waits_hooks,          &fg_control_hooks,      &fg_codegen_hooks,   &fg_runtimes_hooks,
    &fg_unexplained_hooks,    &fg_companion_hooks,    &fg_dump_hooks,      &fg_wake_hooks,
    &fg_remote_control_hooks, &fg_bytes_hooks,        &fg_phases_hooks,    &fg_depth_hooks,
    &fg_objects_hooks,
};

static bool has_ended;

// Another library can be loaded at the same address.
static void forget_code(Addr start, SizeT size)
{
    if (fg_objects_forget(start, size))
        FG_HOOKS_CALL(forget_code, );
}

static void after_unmapping(Addr start, SizeT size)
{
    forget_code(start, size);
    fg_tracker_forget_memory(fg_state.tracker, start, size);
    fg_bytes_unmap(start, size);
    fg_mappings_remove(start, size);
}

static void after_mapping(Addr start, SizeT size, Bool can_read, Bool can_write, Bool can_run,
                          ULong debug_info)
{
    (void)can_read, (void)can_write, (void)can_run;
    if (debug_info)
        fg_waits_excuse(VG_(get_running_tid)());
    forget_code(start, size);
    fg_mappings_add(start, size);
}

// A search of PATH tries many names, and a profile need not be written for each.
static bool may_exec(UInt number, const UWord *arguments)
{
    if (number != __NR_execve)
        return number == __NR_execveat;
    struct vg_stat status;
    return !sr_isError(VG_(stat)((const HChar *)arguments[0], &status));
}

// An exec that succeeds ends this image with no other notice.
static void before_system_call(ThreadId tid, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    fg_threads_note_system_call(tid);
    FG_HOOKS_CALL(system_call, number, arguments);
    fg_unexplained_before_system_call(number);
    fg_waits_begin(tid, number);
    if (may_exec(number, arguments)) {
        fg_remote_control_suspend();
        fg_regions_before_exec(tid);
        fg_dump_final(FG_AT_EXEC);
        fg_waits_excuse(tid);
    }
}

static void after_system_call(ThreadId tid, UInt number, UWord *arguments, UInt count,
                              SysRes result)
{
    (void)count;
    fg_wake_after_system_call(tid, number, arguments, result);
    fg_kernel_use_end(tid);
    fg_companion_after_system_call();
    fg_waits_end(tid);
    fg_runtimes_after_system_call();
}

static void before_fork(ThreadId tid)
{
    (void)tid;
    FG_HOOKS_CALL(before_fork, );
}

static void in_forking_parent(ThreadId tid)
{
    (void)tid;
    FG_HOOKS_CALL(in_parent, );
}

static void in_forked_child(ThreadId tid)
{
    FG_HOOKS_CALL(in_child, tid);
    fg_dump_reset();
}

static void end_process(void)
{
    fg_remote_control_suspend();
    if (!has_ended)
        fg_dump_final(FG_AT_EXIT);
    has_ended = true;
}

static void finish(Int status)
{
    (void)status;
    end_process();
    fg_companion_dismiss();
}

static void configure_translation(void)
{
    // With chasing, VEX keeps the marks of instructions that it has only speculated on.
    VG_(clo_vex_control).guest_chase = False;
    // Counting up to a fault needs its exact address.
    if (VG_(clo_vex_control).iropt_register_updates_default == VexRegUpdSpAtMemAccess)
        VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdUnwindregsAtMemAccess;
    if (VG_(clo_px_file_backed) == VexRegUpdSpAtMemAccess)
        VG_(clo_px_file_backed) = VexRegUpdUnwindregsAtMemAccess;
}

static void start(void)
{
    fg_options_check();
    configure_translation();

    fg_state.tracker = fg_tracker_create(
        (fg_tracker_settings){fg_options.max_depth, fg_options.max_contexts, FG_CALL_SIZE});
    for (size_t i = 0; i < fg_options.collect_in.count; i++)
        FG_PUSH(&fg_state.tracker->contexts.selections,
                (fg_selection){fg_options.collect_in.items[i], false});
    FG_HOOKS_CALL(start, );
    fg_threads_at_last_exit(end_process);
    VG_(track_new_mem_mmap)(after_mapping);
    VG_(track_die_mem_munmap)(after_unmapping);
    VG_(atfork)(before_fork, in_forking_parent, in_forked_child);
}

static void introduce(void)
{
    VG_(details_name)("Flamegrind");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("exact CPU and heap flame graphs");
    VG_(details_copyright_author)
    ("GNU GPL'd, by the Flamegrind developers. Built against Valgrind " FG_VALGRIND_VERSION ".");
    VG_(details_bug_reports_to)("the Flamegrind developers");
    VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION_SIZE);

    VG_(basic_tool_funcs)(start, fg_instrument_block, finish);
    VG_(needs_client_requests)(fg_control_request);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    for (size_t i = 0; i < FG_COUNT_OF(parts); i++)
        fg_hooks_register(parts[i]);
    fg_options_init();
    VG_(clo_read_inline_info) = True; // the user can still say no, which the companion heeds
}

VG_DETERMINE_INTERFACE_VERSION(introduce)
