#include "report/heap.h"

#include "profile/known_metrics.h"
#include "report/churn.h"
#include "report/numbers.h"
#include "report/overview.h"
#include "report/ranking.h"
#include "report/timeline.h"

enum { LEAK_CLASSES = FG_STILL_REACHABLE - FG_DEFINITELY_LOST + 1 };

typedef struct {
    const fg_document *document;
    fg_places *places;
    const fg_groups *spots;
    fg_churn churn;
    uint64_t *classes[LEAK_CLASSES]; // by hot spot
} view;

static void fill_churn(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_group spot = from->spots->rows.items[id];
    fg_churn_add_columns(&from->churn, &from->document->style, id, true, row);
    fg_places_add_spot(from->document, row, spot);
    fg_places_add_hint(from->document, row, spot);
}

static void write_churn(fg_document *document, view *from, size_t top)
{
    from->churn = fg_churn_measure(from->spots);
    if (fg_overview_total(document->profile, FG_ALLOCS) && from->churn.values[FG_LIFETIME]) {
        fg_table table = {.key = "churn", .title = "Churn", .fill = fill_churn, .data = from};
        fg_table_rank(&table, from->churn.values[FG_ALLOCS], from->spots->rows.count, top);
        fg_document_table(document, &table);
        fg_document_say(document, FG_PROSE_LEGEND,
                        "temp: freed before the next allocation. lifetime: the mean, in "
                        "instructions. sizes: up to 16 B, 64 B, 256 B and so on to over 1 MiB.");
    }
    fg_churn_release(&from->churn);
}

static void fill_leak(void *data, uint32_t id, fg_row *row)
{
    static const char *const headings[] = {"definitely", "indirectly", "possibly"};
    const view *from = data;
    fg_group spot = from->spots->rows.items[id];
    for (size_t i = 0; i < FG_COUNT_OF(headings); i++) {
        fg_cell cell = fg_cell_amount(NULL, from->classes[i][id]);
        cell.hides_zero = true;
        fg_row_add(row, fg_metric_definitions[FG_DEFINITELY_LOST + i].name, headings[i],
                   FG_ESSENTIAL, cell);
    }
    fg_places_add_spot(from->document, row, spot);
    fg_places_add_excerpt(from->document, from->places, row, spot.location);
    fg_places_add_hint(from->document, row, spot);
}

static void fill_class(void *data, uint32_t id, fg_row *row)
{
    static const char *const words[] = {"definitely lost", "indirectly lost", "possibly lost",
                                        "still reachable"};
    const view *from = data;
    uint64_t bytes = fg_overview_total(from->document->profile, FG_DEFINITELY_LOST + id);
    fg_row_add(row, NULL, "", FG_ESSENTIAL, fg_cell_amount(NULL, bytes));
    fg_row_add(row, NULL, "", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_WORDS, bytes && id < 2 ? FG_WORSE : FG_PLAIN, words[id]));
}

static void write_leaks(fg_document *document, view *from, size_t top)
{
    const fg_profile *profile = document->profile;
    size_t count = from->spots->rows.count;
    if (!fg_known_metrics_find(profile, FG_DEFINITELY_LOST))
        return;
    fg_table classes = {.title = "Leaks (bytes)", .fill = fill_class, .data = from};
    for (uint32_t i = 0; i < LEAK_CLASSES; i++) {
        from->classes[i] =
            fg_groups_self(from->spots, fg_known_metrics_find(profile, FG_DEFINITELY_LOST + i));
        FG_PUSH(&classes.ids, i);
    }
    fg_document_table(document, &classes);

    uint64_t *lost = fg_host_allocate(count * sizeof *lost);
    for (size_t id = 0; id < count; id++)
        lost[id] = from->classes[0][id] + from->classes[1][id] + from->classes[2][id];
    fg_table table = {.key = "leaks", .fill = fill_leak, .data = from};
    fg_table_rank(&table, lost, count, top);
    if (table.ids.count || !fg_document_is_for_people(document))
        fg_document_table(document, &table);
    fg_host_release(lost);
    for (size_t i = 0; i < LEAK_CLASSES; i++)
        fg_host_release(from->classes[i]);
}

void fg_heap_report(fg_document *document, fg_places *places, fg_groups *spots,
                    const fg_metric *shown, size_t top)
{
    const fg_metric *alloc = fg_known_metrics_find(document->profile, FG_ALLOC);
    view from = {.document = document, .places = places, .spots = spots};
    if (alloc && !fg_column_sum(&alloc->self) && !fg_overview_total(document->profile, FG_LIVE))
        return;
    if (alloc && alloc != shown)
        fg_ranking_write(document, places, spots, FG_BY_HOT_SPOT,
                         (fg_ranking){.metric = alloc, .top = top, .key = "alloc_hot_spots"});
    write_churn(document, &from, top);
    fg_timeline_write(document, spots, top);
    write_leaks(document, &from, top);
}
