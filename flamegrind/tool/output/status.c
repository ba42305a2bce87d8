#include "tool/output/status.h"

#include "tool/companion/companion.h"
#include "tool/options.h"
#include "tool/state.h"

enum { BLOCKS_BETWEEN_LOOKS = 500000, MILLISECONDS_BETWEEN_REPORTS = 500 };

// The file is only open while it is written, so that the program cannot close or inherit it.
static SysRes open_file(Int flags)
{
    return VG_(open)(fg_options.status_file, VKI_O_WRONLY | VKI_O_APPEND | flags, 0666);
}

// Refuses a file that cannot be appended to.
static void start(void)
{
    if (!fg_options.status_file)
        return;
    fg_options.status_file = VG_(expand_file_name)("--status-file", fg_options.status_file);
    if (fg_options.lineage) // a daemon can outlive the run, and the file
        return;
    SysRes file = open_file(VKI_O_CREAT);
    if (sr_isError(file))
        fg_options_refuse("--status-file", fg_options.status_file, "%s",
                          VG_(strerror)(sr_Err(file)));
    VG_(close)((Int)sr_Res(file));
}

void fg_status_append(fg_chars *lines)
{
    SysRes file;
    if (fg_options.status_file && !sr_isError(file = open_file(0))) {
        // In one piece: processes share it.
        VG_(write)((Int)sr_Res(file), lines->items, (Int)lines->count);
        VG_(close)((Int)sr_Res(file));
    }
    FG_RELEASE(lines);
}

static void report_progress(ULong blocks)
{
    static ULong next_look;
    static UInt last_report;
    if (!fg_options.status_file || blocks < next_look)
        return;
    next_look = blocks + BLOCKS_BETWEEN_LOOKS;
    UInt now = VG_(read_millisecond_timer)();
    if (now - last_report < MILLISECONDS_BETWEEN_REPORTS)
        return;
    last_report = now;
    uint64_t numbers[] = {(uint64_t)VG_(getpid)(), fg_state.tracker->clock,
                          fg_state.tracker->heap.live};
    if (fg_companion_tell((fg_question){FG_ASK_PROGRESS, .progress = {numbers[1], numbers[2]}}))
        return;
    fg_chars line = {0};
    fg_run_files_event(&line, "progress", numbers, FG_COUNT_OF(numbers), NULL);
    fg_status_append(&line);
}

const fg_hooks fg_status_hooks = {.start = start, .end_timeslice = report_progress};
