#include "tool/output/lineage.h"

#include "base/text.h"
#include "profile/deliver.h"
#include "tool/options.h"
#include "tool/output/files.h"

#define OPTION "--flamegrind-out-file"

// A traced exec starts the tool afresh. It learns of the run from --lineage, among Valgrind's
// arguments.
static fg_image image = {.number = 1};
static char lineage_argument[96];

static fg_chars pattern; // absolute, so that it means the same after a chdir and an exec
static fg_chars path;

static void read_lineage(void)
{
    if (fg_options.lineage) {
        HChar *at;
        image.first_pid = (uint64_t)VG_(strtoll10)(fg_options.lineage, &at);
        image.start_time = (uint64_t)VG_(strtoll10)(at + !!*at, &at);
        image.number = (uint64_t)VG_(strtoll10)(at + !!*at, &at);
    } else {
        struct vki_timeval now;
        VG_(gettimeofday)(&now, NULL);
        image.first_pid = (uint64_t)VG_(getpid)();
        image.start_time = (uint64_t)(now.tv_sec * 1000000LL + now.tv_usec);
    }
}

static void anchor_pattern(void)
{
    const char *given = fg_options.out_file;
    if (!fg_options.lineage)
        VG_(free)(VG_(expand_file_name)(OPTION, given)); // refuses a bad pattern
    bool is_absolute = given[0] == '/' || fg_options.lineage;
    if (!is_absolute && fg_text_starts_with(given, "%q{")) {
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
    image.pattern = pattern.items + sizeof OPTION;
}

static const char *variable(const char *name)
{
    return VG_(getenv)(name);
}

static uint64_t modified(const char *file)
{
    struct vg_stat status;
    return sr_isError(VG_(stat)(file, &status)) ? 0
                                                : status.mtime * 1000000 + status.mtime_nsec / 1000;
}

static void choose_path(void)
{
    image.pid = (uint64_t)VG_(getpid)();
    fg_run_files_name(&image, (fg_image_host){variable, modified}, &path);
    VG_(sprintf)
    (lineage_argument, "--lineage=%llu,%llu,%llu", (ULong)image.first_pid, (ULong)image.start_time,
     (ULong)image.number + 1);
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
    anchor_pattern();
    image.is_special = true; // for the name with nothing added
    choose_path();
    image.is_special = fg_files_is_special(path.items);
    choose_path();
    fg_options_pass_on(lineage_argument);
    fg_options_pass_on(pattern.items);
    // A child that has given up its rights has a companion that has not.
    if (fg_options.lineage)
        return;
    if (image.is_special && fg_options.snapshot_interval)
        fg_options_refuse("--snapshot-every", NULL, "it needs a regular file, and %s is none",
                          path.items);
    refuse_unless_writable(path.items);
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        if (!(fg_options.folded & FG_METRIC_BIT(metric)) || image.is_special)
            continue;
        fg_chars folded = fg_deliver_folded_path(path.items, fg_metric_definitions[metric].name);
        refuse_unless_writable(folded.items);
        FG_RELEASE(&folded);
    }
}

const fg_image *fg_lineage_image(void)
{
    return &image;
}

const char *fg_lineage_path(void)
{
    return path.items;
}

void fg_lineage_rename(const char *chosen)
{
    path.count = 0;
    fg_chars_append_text(&path, chosen);
}

static void in_child(ThreadId tid)
{
    (void)tid;
    image.number = 1;
    choose_path();
}

const fg_hooks fg_lineage_hooks = {.start = start, .in_child = in_child};
