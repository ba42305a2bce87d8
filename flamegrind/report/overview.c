#include "report/overview.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "query/rates.h"
#include "report/numbers.h"

enum { NONE = FG_KNOWN_METRICS };

// What a total counts, where its unit does not say.
static const char *const wordings[FG_KNOWN_METRICS + 1] = {
    [FG_CALLS] = "function calls",
    [FG_READS] = "data reads",
    [FG_WRITES] = "data writes",
    [FG_BRANCHES] = "conditional and indirect",
    [FG_CYCLES] = "estimated",
    [FG_ALLOC] = "bytes requested",
    [FG_PEAK] = "bytes at the peak",
    [FG_LIVE] = "bytes at the end",
    [FG_LEAKED] = "bytes out of reach",
    [FG_SUPPRESSED] = "bytes suppressed",
    [FG_STACK] = "bytes at each thread's deepest",
    [FG_FALSE_SHARING] = "accesses: candidates, not timed",
};

uint64_t fg_overview_total(const fg_profile *profile, fg_known_metric metric)
{
    const fg_metric *found = fg_known_metrics_find(profile, metric);
    return found ? fg_column_sum(&found->self) : 0;
}

uint64_t fg_overview_instructions_run(const fg_profile *profile)
{
    uint64_t run = fg_profile_number_fact(profile, "instructions-run", 0);
    return fg_known_metrics_find(profile, FG_CPU) && run > fg_overview_total(profile, FG_CPU) ? run
                                                                                              : 0;
}

static unsigned known_as(const fg_document *document, const fg_metric *metric)
{
    return fg_known_metrics_named(fg_document_string(document, metric->name));
}

static fg_cell instructions_per_cycle(const fg_profile *profile)
{
    static const fg_metric hundredths = {.decimals = 2};
    uint64_t cycles = fg_overview_total(profile, FG_CYCLES);
    double ratio = cycles ? (double)fg_overview_total(profile, FG_CPU) / (double)cycles : 0;
    bool is_known = ratio > 0 && ratio < 1e6;
    return fg_cell_known_if(
        is_known, fg_cell_amount(&hundredths, is_known ? (uint64_t)(ratio * 100 + 0.5) : 0));
}

static const char *explain(const fg_document *document, const fg_metric *metric, uint64_t total,
                           fg_row *row)
{
    unsigned known = known_as(document, metric);
    const char *unit = fg_document_string(document, metric->unit);
    const char *words = wordings[known] ? wordings[known] : unit;
    fg_rate rate = fg_rates_find(document->profile, metric);
    fg_cell per_cycle = instructions_per_cycle(document->profile);
    if (fg_rates_whole(rate))
        return fg_row_format(row, "%s of %s%s", fg_percent_share(total, fg_rates_whole(rate)).text,
                             rate.words, metric->flags & FG_METRIC_HEAP ? "" : ", simulated");
    if (known == FG_CYCLES && !per_cycle.is_unknown)
        return fg_row_format(row, "estimated: %.2f instructions per cycle",
                             (double)per_cycle.value / 100);
    if (!metric->decimals && fg_text_equal(unit, "bytes") && total >= 1024)
        return fg_row_format(row, "%s (%s)", words, fg_numbers_bytes(total).text);
    if (!metric->decimals && fg_text_equal(unit, "nanoseconds"))
        return fg_row_format(row, "%s (%.3f s)", words, (double)total / 1e9);
    if (known == NONE && (metric->flags & FG_METRIC_ESTIMATE))
        return fg_row_format(row, "%s, estimated", words);
    bool repeats_name = fg_text_equal(words, fg_document_string(document, metric->name));
    return fg_row_format(row, "%s", repeats_name ? "" : words);
}

static void fill_total(void *data, uint32_t id, fg_row *row)
{
    const fg_document *document = data;
    const fg_metric *metric = &document->profile->metrics.items[id];
    uint64_t total = fg_column_sum(&metric->self);
    fg_rate rate = fg_rates_find(document->profile, metric);
    fg_row_add(row, "total", "", FG_ESSENTIAL, fg_cell_amount(metric, total));
    fg_row_add(row, "metric", "", FG_ESSENTIAL, fg_document_cell(document, row, metric->name));
    fg_row_add(row, "unit", NULL, FG_ESSENTIAL, fg_document_cell(document, row, metric->unit));
    fg_row_add(row, "estimate", NULL, FG_ESSENTIAL,
               fg_cell_truth(metric->flags & FG_METRIC_ESTIMATE));
    fg_row_add(row, "percent", NULL, FG_ESSENTIAL, fg_cell_share(total, fg_rates_whole(rate)));
    fg_row_add(row, "percent_of", NULL, FG_ESSENTIAL,
               fg_cell_text(FG_CELL_WORDS, FG_PLAIN, rate.words));
    fg_row_add(row, NULL, "", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_WORDS, FG_FAINT, explain(document, metric, total, row)));
}

bool fg_overview_is_headline(const fg_document *document, const fg_metric *metric)
{
    unsigned known = known_as(document, metric);
    bool is_leak_class = known >= FG_DEFINITELY_LOST && known <= FG_STILL_REACHABLE;
    return !is_leak_class && !(metric->flags & FG_METRIC_DETAIL);
}

static void note_collected(fg_document *document)
{
    const fg_profile *profile = document->profile;
    uint64_t run = fg_overview_instructions_run(profile), kept = fg_overview_total(profile, FG_CPU);
    bool is_counted =
        fg_profile_fact(profile, "instructions-run") && fg_known_metrics_find(profile, FG_CPU);
    fg_document_field(document, "instructions_run",
                      fg_cell_known_if(is_counted, fg_cell_amount(NULL, run ? run : kept)));
    if (run)
        fg_document_say(document, FG_PROSE_NOTE, "%s %s of the run's %s instructions.",
                        fg_profile_fact(profile, "filters") ? "Showing" : "Collected",
                        fg_percent_share(kept, run).text, fg_numbers_amount(NULL, run).text);
}

void fg_overview_write_totals(fg_document *document, const fg_metric *only)
{
    const fg_profile *profile = document->profile;
    fg_table table = {.key = document->style.format == FG_AS_JSON ? "totals" : NULL,
                      .fill = fill_total,
                      .data = document};
    for (uint32_t id = 0; id < profile->metrics.count; id++) {
        const fg_metric *metric = &profile->metrics.items[id];
        bool is_shown = only ? metric == only : !id || fg_overview_is_headline(document, metric);
        if (is_shown || table.key)
            FG_PUSH(&table.ids, id);
    }
    fg_document_table(document, &table);
    if (fg_known_metrics_find(profile, FG_CYCLES))
        fg_document_field(document, "estimated_instructions_per_cycle",
                          instructions_per_cycle(profile));
    note_collected(document);
    for (size_t id = 0; id < profile->metrics.count; id++)
        if (!only || only == &profile->metrics.items[id])
            fg_document_caveat(document, &profile->metrics.items[id]);
}

void fg_overview_write_title(fg_document *document, const char *kind, const char *name)
{
    const char *command = fg_profile_fact(document->profile, "command");
    const char *trigger = fg_profile_fact(document->profile, "trigger");
    const char *merged = fg_profile_fact(document->profile, "merged");
    const char *snapshot = fg_profile_fact(document->profile, "snapshot");
    fg_document_say(document, FG_PROSE_TITLE, "%s of %s", kind, command ? command : name);
    fg_document_text_field(document, "command", command);
    if (trigger && fg_text_equal(trigger, "snapshot"))
        fg_document_say(document, FG_PROSE_NOTE, "A snapshot of the running process%s%s",
                        snapshot ? ": " : ".", snapshot ? snapshot : "");
    if (trigger && fg_text_equal(trigger, "exec"))
        fg_document_say(document, FG_PROSE_NOTE,
                        "Up to the process's call of exec. With --trace-children=yes the next "
                        "program gets its own profile.");
    const char *since = fg_profile_fact(document->profile, "counted-since");
    if (since && fg_text_equal(since, "reset"))
        fg_document_say(document, FG_PROSE_NOTE, "Counted since a reset.");
    if (merged)
        fg_document_say(document, FG_PROSE_NOTE, "The sum of %s profiles.%s", merged,
                        fg_known_metrics_find(document->profile, FG_PEAK)
                            ? " Its peak adds up their own peaks, so it is an upper bound."
                            : "");
    fg_document_warnings(document);
}
