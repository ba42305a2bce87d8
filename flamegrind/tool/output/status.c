#include "tool/output/status.h"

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

void fg_status_report(const char *event, const char *detail)
{
    if (!fg_options.status_file)
        return;
    SysRes file = open_file(0);
    if (sr_isError(file))
        return;
    fg_chars line = {0};
    fg_chars_append_text(&line, event);
    fg_chars_append_text(&line, "\t");
    for (const char *at = detail; *at; at++) {
        fg_chars_append(&line, "\\", *at == '\n' || *at == '\\');
        fg_chars_append(&line, *at == '\n' ? "n" : at, 1);
    }
    fg_chars_append_text(&line, "\n");
    VG_(write)((Int)sr_Res(file), line.items, (Int)line.count); // in one piece: processes share it
    VG_(close)((Int)sr_Res(file));
    FG_RELEASE(&line);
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
    char detail[64];
    VG_(sprintf)
    (detail, "%d\t%llu\t%llu", VG_(getpid)(), (ULong)fg_state.tracker->clock,
     (ULong)fg_state.tracker->heap.live);
    fg_status_report("progress", detail);
}

const fg_hooks fg_status_hooks = {.start = start, .end_timeslice = report_progress};
