#include "tool/output/summary.h"

#include "base/text.h"
#include "tool/compat.h"
#include "tool/output/facts.h"
#include "tool/output/files.h"
#include "tool/state.h"

// Valid until the next call.
static const char *printable(const char *text)
{
    static fg_chars clean;
    clean.count = 0;
    fg_chars_append_text(&clean, "");
    fg_text_append_printable(&clean, text, fg_length(text));
    return clean.items;
}

static const char *relative(const char *path)
{
    const char *folder = VG_(get_startup_wd)();
    bool is_inside = folder && fg_text_starts_with(path, folder) && path[fg_length(folder)] == '/';
    return is_inside ? path + fg_length(folder) + 1 : path;
}

static void print_totals(const fg_profile *profile)
{
    static const fg_known_metric shown[] = {FG_CPU,    FG_ALLOC,  FG_ALLOCS,   FG_PEAK, FG_LIVE,
                                            FG_LEAKED, FG_CYCLES, FG_SYSCALLS, FG_WAIT};
    char number[FG_NUMBER_SIZE];
    for (size_t i = 0; i < FG_COUNT_OF(shown); i++) {
        const fg_metric_definition *definition = &fg_metric_definitions[shown[i]];
        const fg_metric *metric = fg_profile_metric(profile, definition->name);
        if (!metric)
            continue;
        uint64_t total = fg_column_sum(&metric->self), run = fg_state.tracker->clock;
        fg_text_grouped_number(number, total, 0);
        VG_(umsg)("%-8s %17s %s", definition->name, number, definition->unit);
        if (shown[i] == FG_CPU && total != run) {
            ULong tenths = total * 1000 / run;
            fg_text_grouped_number(number, run, 0);
            VG_(umsg)(" collected, %llu.%llu%% of %s", tenths / 10, tenths % 10, number);
        }
        VG_(umsg)("\n");
    }
}

void fg_summary_print(const fg_profile *profile, const fg_strings *written, const char *path)
{
    bool is_quiet = VG_(clo_verbosity) == 0;
    if (!is_quiet)
        print_totals(profile);
    for (size_t i = 0; i < profile->warnings.count; i++) {
        const char *warning = fg_symbols_text(profile->symbols, profile->warnings.items[i]);
        VG_(umsg)("Warning: %s\n", printable(warning));
    }
    if (is_quiet)
        return;
    VG_(umsg)("\n");
    for (fg_string_id id = 1; id < fg_strings_count(written); id++)
        VG_(umsg)("Wrote %s\n", printable(relative(fg_strings_get(written, id).text)));
    if (!path || fg_files_is_special(path))
        return;
    fg_chars word = {0};
    fg_facts_append_quoted(&word, relative(path));
    VG_(umsg)
    ("For the flame graphs: flamegrind render -o flamegraph.html %s\n", printable(word.items));
    FG_RELEASE(&word);
}

void fg_summary_print_failure(const char *path, const char *reason)
{
    VG_(umsg)("Error: cannot write %s: %s\n", printable(path), reason);
}
