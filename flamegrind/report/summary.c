#include "report/summary.h"

#include "profile/known_metrics.h"
#include "query/repeats.h"
#include "query/thin_wrappers.h"
#include "report/numbers.h"
#include "report/overview.h"
#include "report/ranking.h"

enum { LINES = 10, ALLOC_ROWS = 3, MOST_ROWS = 5, SMALLEST_PART = 200 };

static void write_spots(fg_document *document, fg_groups *spots, fg_known_metric metric, size_t top)
{
    fg_places places = {.symbols = document->profile->symbols};
    fg_ranking ranking = {.metric = fg_known_metrics_find(document->profile, metric),
                          .top = top,
                          .least = fg_overview_total(document->profile, metric) / SMALLEST_PART};
    if (ranking.metric)
        fg_ranking_write(document, &places, spots, FG_BY_HOT_SPOT, ranking);
    fg_places_release(&places);
}

static void write_instructions(fg_document *document, fg_groups *spots, size_t top,
                               bool asks_for_lines)
{
    uint64_t total = fg_overview_total(document->profile, FG_CPU);
    uint64_t run = fg_overview_instructions_run(document->profile);
    if (run)
        fg_document_say(document, FG_PROSE_HEADING, "%s instructions collected, %s of the run",
                        fg_numbers_amount(NULL, total).text, fg_percent_share(total, run).text);
    else if (asks_for_lines)
        fg_document_say(document, FG_PROSE_HEADING, "%s instructions (build %s to see your lines)",
                        fg_numbers_amount(NULL, total).text,
                        fg_owner_build_for_lines(document->profile->symbols));
    else
        fg_document_say(document, FG_PROSE_HEADING, "%s instructions",
                        fg_numbers_amount(NULL, total).text);
    write_spots(document, spots, FG_CPU, top);
}

static void write_time(fg_document *document, fg_groups *spots, size_t top)
{
    fg_document_say(document, FG_PROSE_HEADING, "%s ns (an estimate) for %s instructions",
                    fg_numbers_amount(NULL, fg_overview_total(document->profile, FG_TIME)).text,
                    fg_numbers_amount(NULL, fg_overview_total(document->profile, FG_CPU)).text);
    write_spots(document, spots, FG_TIME, top);
}

static void write_allocations(fg_document *document, fg_groups *spots, size_t top)
{
    const fg_profile *profile = document->profile;
    uint64_t count = fg_overview_total(profile, FG_ALLOCS);
    uint64_t peak = fg_overview_total(profile, FG_PEAK); // Go's heap has none
    fg_document_say(document, FG_PROSE_HEADING, "%s allocated in %s block%s%s%s",
                    fg_numbers_bytes(fg_overview_total(profile, FG_ALLOC)).text,
                    fg_numbers_amount(NULL, count).text, count == 1 ? "" : "s",
                    peak ? ", peak " : "", peak ? fg_numbers_bytes(peak).text : "");
    write_spots(document, spots, FG_ALLOC, top);
}

// What an option asked for comes on top of the usual lines.
static void write_bytes(fg_document *document, fg_groups *spots)
{
    static const struct {
        fg_known_metric metric;
        bool is_bytes;
        const char *words;
    } parts[] = {{FG_UNTOUCHED, true, "allocated and never touched"},
                 {FG_STACK, true, "of stack at the deepest, over all threads"},
                 {FG_FALSE_SHARING, false, "accesses are candidates for false sharing"}};
    for (size_t i = 0; i < FG_COUNT_OF(parts); i++) {
        if (!fg_known_metrics_find(document->profile, parts[i].metric))
            continue;
        uint64_t total = fg_overview_total(document->profile, parts[i].metric);
        fg_numeral amount =
            parts[i].is_bytes ? fg_numbers_bytes(total) : fg_numbers_amount(NULL, total);
        fg_document_say(document, FG_PROSE_HEADING, "%s %s", amount.text, parts[i].words);
        if (total)
            write_spots(document, spots, parts[i].metric, 1);
    }
}

static bool write_summary(fg_document *document)
{
    fg_groups spots = fg_hot_spots_find(document->profile, document->closeness);
    uint64_t leaked = fg_overview_total(document->profile, FG_LEAKED);
    bool allocates = fg_overview_total(document->profile, FG_ALLOC);
    size_t others = (allocates ? 1 + ALLOC_ROWS : 0) + (leaked ? 2 : 0);
    fg_chars advice = {0};
    bool has_advice = fg_repeats_advise(&spots, &advice);
    bool asks_for_lines = !has_advice && !fg_overview_instructions_run(document->profile) &&
                          !fg_known_metrics_find(document->profile, FG_TIME) &&
                          fg_owner_lacks_lines(document->profile->symbols, document->closeness);
    others += has_advice;
    size_t rows = FG_MIN(LINES - 1 - others, (size_t)MOST_ROWS);
    if (fg_known_metrics_find(document->profile, FG_TIME))
        write_time(document, &spots, rows);
    else
        write_instructions(document, &spots, rows, asks_for_lines);
    if (advice.count)
        fg_document_say(document, FG_PROSE_NOTE, "%s", advice.items);
    FG_RELEASE(&advice);
    fg_groups_release(&spots);
    spots = fg_thin_wrappers_find_spots(document->profile, document->closeness);
    if (allocates)
        write_allocations(document, &spots, ALLOC_ROWS);
    if (leaked) {
        fg_document_say(document, FG_PROSE_HEADING, "%s leaked", fg_numbers_bytes(leaked).text);
        write_spots(document, &spots, FG_LEAKED, 1);
    }
    write_bytes(document, &spots);
    fg_groups_release(&spots);
    return has_advice || asks_for_lines;
}

bool fg_summary_print(const fg_profile *profile, FILE *stream)
{
    fg_chars text = {0};
    fg_output output = fg_output_open_chars(&text);
    fg_document document = fg_document_open(profile, fg_style_for(fileno(stream)), &output);
    document.is_compact = true;
    bool has_suggested = write_summary(&document);
    fg_document_close(&document);
    fg_output_close(&output);
    (void)fputs(text.items, stream);
    FG_RELEASE(&text);
    return has_suggested;
}
