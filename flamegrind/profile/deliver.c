#include "profile/deliver.h"

#include "base/text.h"
#include "profile/folded.h"
#include "profile/known_metrics.h"
#include "profile/write.h"

static void add_note(fg_chars *notes, char kind, const char *text)
{
    fg_chars_append(notes, &kind, 1);
    fg_chars_append(notes, text, fg_length(text) + 1);
}

static bool close_file(fg_file_host host, const char *path, fg_chars *notes)
{
    const char *reason = host.close(host.file);
    add_note(notes, reason ? FG_NOTE_FAILED : FG_NOTE_WRITTEN, path);
    if (reason)
        add_note(notes, FG_NOTE_REASON, reason);
    return !reason;
}

bool fg_deliver_has_written(const fg_chars *notes, const char *path)
{
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note))
        if (*note == FG_NOTE_WRITTEN && fg_text_equal(note + 1, path))
            return true;
    return false;
}

fg_chars fg_deliver_folded_path(const char *profile, const char *metric)
{
    fg_chars path = {0};
    FG_APPEND(&path, profile, ".", metric, ".folded");
    return path;
}

static void write_folded(const fg_profile *profile, const fg_metric *metric, fg_delivery delivery,
                         fg_file_host host, fg_chars *notes)
{
    const char *name = fg_symbols_text(profile->symbols, metric->name);
    fg_chars path = fg_deliver_folded_path(delivery.path, name), warning = {0};
    size_t merged =
        fg_folded_write(profile, metric, delivery.folded_limit, host.open(host.file, path.items));
    if (close_file(host, path.items, notes) && merged) {
        char count[FG_NUMBER_SIZE];
        FG_APPEND(&warning, "To keep the folded file of ", name, " within --folded-limit, ",
                  fg_text_grouped_number(count, merged, 0),
                  " of its stacks were merged into [narrow] frames.",
                  " Its total is exact, and the profile has them all.");
        add_note(notes, FG_NOTE_WARNING, warning.items);
    }
    FG_RELEASE(&warning);
    FG_RELEASE(&path);
}

static void note_leaks(const fg_profile *profile, fg_chars *notes)
{
    static const fg_known_metric noted[] = {FG_LEAKED,          FG_SUPPRESSED,
                                            FG_DEFINITELY_LOST, FG_INDIRECTLY_LOST,
                                            FG_POSSIBLY_LOST,   FG_STILL_REACHABLE};
    for (size_t i = 0; i < FG_COUNT_OF(noted); i++) {
        const fg_metric *metric = fg_known_metrics_find(profile, noted[i]);
        if (!metric)
            continue;
        char number[FG_NUMBER_SIZE];
        fg_chars text = {0};
        fg_text_number(number, fg_column_sum(&metric->self), 0);
        FG_APPEND(&text, number, " ", fg_metric_definitions[noted[i]].name);
        add_note(notes, FG_NOTE_LEAK_TOTAL, text.items);
        FG_RELEASE(&text);
    }
}

// Folding needs as much memory again as the tree has.
static void keep_only_folded(fg_profile *profile, fg_metric_set folded)
{
    for (size_t known = 0; known < FG_KNOWN_METRICS; known++) {
        fg_metric *metric = fg_known_metrics_find(profile, known);
        if (metric && !(folded & FG_METRIC_BIT(known)))
            FG_RELEASE(&metric->self);
    }
    FG_RELEASE(&profile->stretches);
    FG_RELEASE(&profile->stretch_costs);
    FG_RELEASE(&profile->jumps);
}

// The profile comes first: folded files can be made from it, and can fill a disk.
void fg_deliver_files(fg_profile *profile, fg_delivery delivery, fg_file_host host, fg_chars *notes)
{
    for (size_t i = 0; i < profile->warnings.count; i++)
        add_note(notes, FG_NOTE_WARNING,
                 fg_symbols_text(profile->symbols, profile->warnings.items[i]));
    note_leaks(profile, notes);
    fg_write_profile(profile, host.open(host.file, delivery.path));
    close_file(host, delivery.path, notes);
    keep_only_folded(profile, delivery.folded);
    for (size_t known = 0; known < FG_KNOWN_METRICS; known++) {
        const fg_metric *metric = fg_known_metrics_find(profile, known);
        if (metric && delivery.folded & FG_METRIC_BIT(known))
            write_folded(profile, metric, delivery, host, notes);
    }
}
