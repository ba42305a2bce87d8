#include "tool/control.h"

#include "base/text.h"
#include "tool/heap/pools.h"
#include "tool/output/dump.h"
#include "tool/regions.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "tool/warnings.h"

#include "callgrind.h"
#include "flamegrind.h"

// cachegrind.h only comes with Valgrind 3.22 and later.
enum { CACHEGRIND_START = VG_USERREQ_TOOL_BASE('C', 'G'), CACHEGRIND_STOP };

static bool has_unmatched_pop, has_unreadable_name;

// The program's string, or NULL. Valid until the next call.
static const char *read_name(Addr address)
{
    static fg_chars name;
    name.count = 0;
    for (const char *at = (const char *)address; at; at++) {
        if ((at == (const char *)address || VG_IS_PAGE_ALIGNED(at)) &&
            !fg_client_can_read((Addr)at, 1)) {
            has_unreadable_name = true;
            break;
        }
        fg_chars_append(&name, at, 1);
        if (!*at)
            return name.items;
    }
    return NULL;
}

static void push_frame(fg_thread *thread, Addr name_address, Addr file_address, UWord line)
{
    fg_tracker *tracker = fg_state.tracker;
    fg_symbols *symbols = tracker->symbols;
    const char *name = read_name(name_address);
    name = name && name[0] ? name : "[no name]";
    fg_function label = {.name = fg_symbols_frame_name(symbols, name, fg_length(name)),
                         .kind = FG_KIND_LABEL};
    const char *file = read_name(file_address);
    if (file && file[0]) {
        label.file = fg_symbols_file(
            symbols, (fg_file){.path = fg_strings_intern_text(&symbols->strings, file)});
        label.line = (uint32_t)line;
    }
    fg_stack_push_label(thread->stack, &tracker->contexts, fg_symbols_function(symbols, label));
    thread->stack->context->calls++;
}

static void print_status(void)
{
    char instructions[FG_NUMBER_SIZE], live[FG_NUMBER_SIZE], stacks[FG_NUMBER_SIZE];
    const fg_tracker *tracker = fg_state.tracker;
    fg_text_grouped_number(instructions, tracker->clock, 0);
    fg_text_grouped_number(live, tracker->heap.live, 0);
    fg_text_grouped_number(stacks, tracker->contexts.tree.contexts.count - 1, 0);
    VG_(gdb_printf)("%s instructions, %s bytes live, %s stacks\n", instructions, live, stacks);
}

static void print_commands(void)
{
    static const char help[] = "flamegrind monitor commands:\n"
                               "  snapshot [NAME]  write all that has been counted, and go on\n"
                               "  dump [NAME]      the same, and then reset if it was written\n"
                               "  reset            forget all that has been counted\n"
                               "  start, stop      start or stop counting\n"
                               "  status           show the totals so far\n";
    VG_(gdb_printf)("%s", help);
}

static bool snapshot_for_monitor(const char *name)
{
    const char *path = fg_dump_snapshot(name[0] ? name : NULL);
    if (path)
        VG_(gdb_printf)("wrote %s\n", path);
    else
        VG_(gdb_printf)("the snapshot could not be written; Valgrind's log says why\n");
    return path;
}

static bool run_monitor_command(const char *line)
{
    enum { AMBIGUOUS = -2, UNKNOWN, HELP, SNAPSHOT, DUMP, RESET, START, STOP, STATUS };
    line += VG_(strspn)(line, " ");
    fg_chars word = {0};
    fg_chars_append(&word, line, VG_(strcspn)(line, " "));
    const char *rest = line + word.count + VG_(strspn)(line + word.count, " ");
    Int command = VG_(keyword_id)("help snapshot dump reset start stop status", word.items,
                                  kwd_report_duplicated_matches);
    FG_RELEASE(&word);
    if (command == HELP)
        print_commands();
    else if (command == SNAPSHOT)
        snapshot_for_monitor(rest);
    else if (command == RESET || (command == DUMP && snapshot_for_monitor(rest)))
        fg_dump_reset();
    else if (command == START || command == STOP)
        fg_regions_set_counting(command == START);
    else if (command == STATUS)
        print_status();
    return command != UNKNOWN;
}

static bool run_request(fg_thread *thread, const UWord *arguments)
{
    UWord request = arguments[0];
    Addr text = arguments[1];
    switch (request) {
    case FLAMEGRIND_REQUEST_START:
    case CACHEGRIND_START:
        fg_regions_set_counting(true);
        return true;
    case FLAMEGRIND_REQUEST_STOP:
    case CACHEGRIND_STOP:
        fg_regions_set_counting(false);
        return true;
    case VG_USERREQ__START_INSTRUMENTATION:
    case VG_USERREQ__STOP_INSTRUMENTATION:
        fg_regions_set_instrumentation(request == VG_USERREQ__START_INSTRUMENTATION);
        return true;
    case VG_USERREQ__TOGGLE_COLLECT:
        fg_regions_toggle_collection(VG_(get_running_tid)());
        return true;
    case FLAMEGRIND_REQUEST_RESET:
    case VG_USERREQ__ZERO_STATS:
        fg_dump_reset();
        return true;
    case FLAMEGRIND_REQUEST_SNAPSHOT:
        fg_dump_snapshot(read_name(text));
        return true;
    case VG_USERREQ__DUMP_STATS: // Callgrind's dumps also zero
    case VG_USERREQ__DUMP_STATS_AT:
        if (fg_dump_snapshot(request == VG_USERREQ__DUMP_STATS ? NULL : read_name(text)))
            fg_dump_reset();
        return true;
    case FLAMEGRIND_REQUEST_PUSH_FRAME:
        push_frame(thread, text, arguments[2], arguments[3]);
        return true;
    case FLAMEGRIND_REQUEST_POP_FRAME:
        has_unmatched_pop |= !fg_stack_pop_label(thread->stack, &fg_state.tracker->contexts);
        return true;
    default:
        return false;
    }
}

Bool fg_control_request(ThreadId tid, UWord *arguments, UWord *result)
{
    if (arguments[0] == VG_USERREQ__GDB_MONITOR_COMMAND) {
        *result = run_monitor_command((const char *)arguments[1]);
        return (Bool)*result;
    }
    if (!run_request(fg_threads_find(tid), arguments))
        return fg_pools_request(tid, arguments, result);
    *result = 0;
    return True;
}

// Warns of requests that could not be carried out.
static void complete(fg_profile *profile)
{
    if (has_unmatched_pop)
        fg_warnings_add(profile, "FLAMEGRIND_POP_FRAME was called with no frame pushed on that "
                                 "stack, and did nothing.");
    if (has_unreadable_name)
        fg_warnings_add(profile, "The name of a frame or snapshot was not readable memory, and "
                                 "was left out.");
}

const fg_hooks fg_control_hooks = {.complete = complete};
