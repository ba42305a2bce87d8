#include "tool/output/summary.h"

#include "base/percent.h"
#include "base/text.h"
#include "profile/deliver.h"
#include "tool/compat.h"
#include "tool/leak_errors.h"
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

void fg_summary_print_totals(const fg_profile *profile)
{
    if (VG_(clo_verbosity) == 0)
        return;
    static const fg_known_metric shown[] = {FG_CPU,    FG_ALLOC,  FG_ALLOCS,   FG_PEAK, FG_LIVE,
                                            FG_LEAKED, FG_CYCLES, FG_SYSCALLS, FG_WAIT};
    char number[FG_NUMBER_SIZE];
    for (size_t i = 0; i < FG_COUNT_OF(shown); i++) {
        const fg_metric_definition *definition = &fg_metric_definitions[shown[i]];
        const fg_metric *metric = fg_profile_metric(profile, definition->name);
        if (!metric || (shown[i] == FG_LEAKED && fg_leak_errors_has_suppressions()))
            continue;
        uint64_t total = fg_column_sum(&metric->self), run = fg_state.tracker->clock;
        fg_text_grouped_number(number, total, 0);
        VG_(umsg)("%-8s %17s %s", definition->name, number, definition->unit);
        if (shown[i] == FG_CPU && total != run) {
            fg_text_grouped_number(number, run, 0);
            VG_(umsg)(" collected, %s of %s", fg_percent_share(total, run).text, number);
        }
        VG_(umsg)("\n");
    }
}

void fg_summary_print_notes(const fg_chars *notes, const char *path)
{
    const char *end = notes->items + notes->count;
    for (const char *note = notes->items; note < end; note = fg_deliver_next_note(note)) {
        if (*note == FG_NOTE_WARNING)
            VG_(umsg)("Warning: %s\n", printable(note + 1));
        else if (*note == FG_NOTE_FAILED)
            VG_(umsg)
        ("Error: cannot write %s: %s\n", printable(note + 1), fg_deliver_next_note(note) + 1);
    }
    if (VG_(clo_verbosity) == 0)
        return;
    VG_(umsg)("\n");
    for (const char *note = notes->items; note < end; note = fg_deliver_next_note(note))
        if (*note == FG_NOTE_WRITTEN)
            VG_(umsg)("Wrote %s\n", printable(relative(note + 1)));
    if (!path || fg_files_is_special(path))
        return;
    fg_chars word = {0};
    fg_facts_append_quoted(&word, relative(path));
    VG_(umsg)
    ("For the flame graphs: flamegrind render -o flamegraph.html %s\n", printable(word.items));
    FG_RELEASE(&word);
}
