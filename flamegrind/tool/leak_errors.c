#include "tool/leak_errors.h"

#include "base/text.h"
#include "profile/deliver.h"
#include "profile/known_metrics.h"
#include "profile/suppress.h"

enum { LARGEST_FILE = 64 << 20 };

static unsigned error_kinds, shown_kinds;
static bool is_summary, has_errors;
static fg_chars suppressions; // the text of all files

const char *fg_leak_errors_parse_check(const char *value, void *target)
{
    is_summary = fg_text_equal(value, "summary");
    *(bool *)target = is_summary || fg_text_equal(value, "full") || fg_text_equal(value, "yes");
    return *(bool *)target || fg_text_equal(value, "no") ? NULL
                                                         : "it must be yes or no, full or summary";
}

static const char *parse_kinds(const char *value, void *target)
{
    return fg_suppressions_parse_kinds(value, target) ? NULL : "it must be " FG_LEAK_KINDS_SYNTAX;
}

static const fg_option options[] = {
    {"--errors-for-leak-kinds", "KIND,...", "definite,possible",
     "the leaks that give --error-exitcode's\nstatus", parse_kinds, &error_kinds, 0},
    {"--show-leak-kinds", "KIND,...", "none",
     "print the totals of these: all, none, or\ndefinite, indirect, possible, reachable",
     parse_kinds, &shown_kinds, 0},
    {0}};

bool fg_leak_errors_has_suppressions(void)
{
    return VG_(sizeXA)(VG_(clo_suppressions)) > 0;
}

static void read_suppressions(const char *path)
{
    SysRes opened = VG_(open)(path, VKI_O_RDONLY, 0);
    if (sr_isError(opened))
        fg_options_refuse("--suppressions", path, "%s", VG_(strerror)(sr_Err(opened)));
    size_t start = suppressions.count;
    char bytes[4096];
    Int length;
    while ((length = VG_(read)((Int)sr_Res(opened), bytes, sizeof bytes)) > 0 &&
           suppressions.count < LARGEST_FILE)
        fg_chars_append(&suppressions, bytes, (size_t)length);
    VG_(close)((Int)sr_Res(opened));
    if (length)
        fg_options_refuse("--suppressions", path, "%s",
                          length > 0 ? "it has over 64 MiB" : "it cannot be read as a file");
    size_t size = suppressions.count - start;
    fg_chars_append_text(&suppressions, "\n");
    fg_suppressions set = {0};
    fg_chars problem = {0};
    if (!fg_suppressions_parse(&set, path, suppressions.items + start, size, &problem))
        fg_options_refuse("--suppressions", path, "%s", problem.items);
    fg_suppressions_release(&set);
}

static void start(void)
{
    for (Word i = 0; i < VG_(sizeXA)(VG_(clo_suppressions)); i++)
        read_suppressions(*(const HChar **)VG_(indexXA)(VG_(clo_suppressions), i));
    if (VG_(clo_error_exitcode) > 0 && VG_(clo_verbosity) > 0)
        VG_(umsg)
    ("Only leaks give --error-exitcode's status: Flamegrind does not check for invalid "
     "accesses or uninitialised values.\n");
}

static fg_metric_set metrics(void)
{
    return fg_leak_errors_has_suppressions() ? FG_METRIC_BIT(FG_SUPPRESSED) : 0;
}

static void complete(fg_profile *profile)
{
    if (suppressions.count)
        fg_profile_set_fact(profile, FG_FACT_SUPPRESSIONS, suppressions.items);
}

static void take_total(fg_known_metric metric, uint64_t bytes, bool is_exit)
{
    unsigned kind = metric >= FG_DEFINITELY_LOST && metric <= FG_STILL_REACHABLE
                        ? 1U << (metric - FG_DEFINITELY_LOST)
                        : 0;
    bool is_error =
        is_exit && bytes && kind & error_kinds && !is_summary && VG_(clo_error_exitcode) > 0;
    bool is_shown = kind ? kind & shown_kinds : fg_leak_errors_has_suppressions();
    has_errors |= is_error;
    char number[FG_NUMBER_SIZE];
    const char *name = fg_metric_definitions[metric].name;
    fg_text_grouped_number(number, bytes, 0);
    if (is_error)
        VG_(umsg)
    ("Error: %s bytes are %s. To see where: flamegrind report --metric=%s\n", number, name, name);
    if (is_shown && VG_(clo_verbosity) > 0)
        VG_(umsg)("%-15s %10s bytes\n", name, number);
}

void fg_leak_errors_hear(const fg_chars *notes, bool is_exit)
{
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note)) {
        if (*note != FG_NOTE_LEAK_TOTAL)
            continue;
        HChar *name;
        uint64_t bytes = VG_(strtoull10)(note + 1, &name);
        take_total(fg_known_metrics_named(name + 1), bytes, is_exit);
    }
}

// Valgrind asks this as it ends, to choose the exit status.
Int __wrap_vgPlain_get_n_errs_found(void)
{
    return has_errors;
}

const fg_hooks fg_leak_errors_hooks = {
    .options = options, .metrics = metrics, .start = start, .complete = complete};
