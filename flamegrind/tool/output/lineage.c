#include "tool/output/lineage.h"

#include "base/text.h"
#include "profile/deliver.h"
#include "tool/options.h"
#include "tool/output/files.h"

#define OPTION "--flamegrind-out-file"

// A traced exec starts the tool afresh. It learns these from --lineage, among Valgrind's arguments.
static Long first_pid, start_time; // of the run; the time is in microseconds since 1970
static Long image = 1;             // how many programs this process has been
static char lineage_argument[96];

static fg_chars pattern; // absolute, so that it means the same after a chdir and an exec
static fg_chars path;

static void pass_on_lineage(void)
{
    VG_(sprintf)(lineage_argument, "--lineage=%lld,%lld,%lld", first_pid, start_time, image + 1);
}

static void read_lineage(void)
{
    if (fg_options.lineage) {
        HChar *at;
        first_pid = VG_(strtoll10)(fg_options.lineage, &at);
        start_time = VG_(strtoll10)(at + !!*at, &at);
        image = VG_(strtoll10)(at + !!*at, &at);
    } else {
        struct vki_timeval now;
        VG_(gettimeofday)(&now, NULL);
        first_pid = VG_(getpid)();
        start_time = now.tv_sec * 1000000LL + now.tv_usec;
    }
}

static void pass_on(const char *argument)
{
    VG_(addToXA)(VG_(args_for_valgrind), &argument);
}

static void anchor_pattern(void)
{
    const char *given = fg_options.out_file;
    HChar *expanded = VG_(expand_file_name)(OPTION, given); // refuses a bad pattern
    bool is_absolute = given[0] == '/' || given[0] == '~';
    if (fg_text_starts_with(given, "%q{")) {
        fg_chars name = {0};
        fg_chars_append(&name, given + 3, VG_(strcspn)(given + 3, "}"));
        is_absolute = VG_(getenv)(name.items)[0] == '/';
        FG_RELEASE(&name);
    }
    fg_chars_append_text(&pattern, OPTION "=");
    const char *folder = is_absolute ? NULL : VG_(get_startup_wd)();
    for (const char *at = folder; at && *at; at++)
        fg_chars_append(&pattern, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    fg_chars_append_text(&pattern, folder && !fg_text_equal(folder, "/") ? "/" : "");
    fg_chars_append_text(&pattern, given);
    fg_chars_append_text(&path, expanded);
    VG_(free)(expanded);
}

static bool names_each_process(void)
{
    for (const char *at = pattern.items; *at; at++)
        if (*at == '%' && *++at == 'p')
            return true;
    return false;
}

static void append_number(Long number)
{
    char text[FG_NUMBER_SIZE];
    VG_(sprintf)(text, ".%lld", number);
    fg_chars_append_text(&path, text);
}

// Process ids come round again in a long run.
static bool is_from_this_run(void)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path.items, &status)) &&
           (Long)(status.mtime * 1000000 + status.mtime_nsec / 1000) >= start_time;
}

static void make_path_unique(void)
{
    bool is_first_process = VG_(getpid)() == first_pid;
    if (fg_files_is_special(path.items))
        return;
    if (!is_first_process && !names_each_process())
        append_number(VG_(getpid)());
    for (size_t length = path.count;; image++) {
        path.count = length;
        if (image > 1)
            append_number(image);
        if (is_first_process || !is_from_this_run())
            break;
    }
    pass_on_lineage();
}

static void refuse_unless_writable(const char *target)
{
    int error = fg_files_probe(target);
    if (error)
        fg_options_refuse(OPTION, fg_options.out_file, "cannot write %s: %s", target,
                          fg_files_error_text(error));
}

// Refuses a name that cannot be expanded or written.
static void start(void)
{
    read_lineage();
    pass_on_lineage();
    anchor_pattern();
    make_path_unique();
    pass_on(lineage_argument);
    pass_on(pattern.items);
    // A child that has given up its rights must still run. Its failure to write will be reported.
    if (fg_options.lineage)
        return;
    refuse_unless_writable(path.items);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        if (!(fg_options.folded & FG_METRIC_BIT(metric)) || fg_files_is_special(path.items))
            continue;
        fg_chars folded = fg_deliver_folded_path(path.items, fg_metric_definitions[metric].name);
        refuse_unless_writable(folded.items);
        FG_RELEASE(&folded);
    }
}

const char *fg_lineage_path(void)
{
    return path.items;
}

static void in_child(ThreadId tid)
{
    (void)tid;
    HChar *expanded = VG_(expand_file_name)(OPTION, pattern.items + sizeof OPTION);
    path.count = 0;
    fg_chars_append_text(&path, expanded);
    VG_(free)(expanded);
    image = 1;
    make_path_unique();
}

const fg_hooks fg_lineage_hooks = {.start = start, .in_child = in_child};
