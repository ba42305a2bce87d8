#include "report/report.h"

#include "report/bytes.h"
#include "report/heap.h"
#include "report/overview.h"
#include "report/sharing.h"
#include "report/time_causes.h"

enum { FEW_ROWS = 5, SOME_ROWS = 10, MANY_ROWS = 30 };

static size_t rows(const fg_report_options *options, size_t usual)
{
    return options->top == FG_USUAL_TOP ? usual : options->top;
}

static void write_grouped(fg_document *document, fg_places *places, fg_grouping by,
                          fg_ranking ranking)
{
    fg_groups groups = by == FG_BY_HOT_SPOT
                           ? fg_hot_spots_find(document->profile, document->closeness)
                           : fg_groups_create(document->profile, by);
    fg_ranking_write(document, places, &groups, by, ranking);
    fg_groups_release(&groups);
}

static void write_one_table(fg_document *document, fg_places *places,
                            const fg_report_options *options)
{
    fg_ranking ranking = {.metric = options->metric,
                          .sort = options->sort,
                          .top =
                              rows(options, fg_document_is_for_people(document) ? MANY_ROWS : 0)};
    fg_overview_write_totals(document, options->metric);
    if (options->by == FG_BY_LINE)
        fg_ranking_write_lines(document, places, ranking);
    else if (options->by == FG_BY_TYPE)
        fg_bytes_write_types(document, ranking.metric, ranking.top);
    else
        write_grouped(document, places, options->by, ranking);
}

static void write_functions(fg_document *document, fg_places *places, fg_ranking ranking)
{
    fg_groups functions = fg_groups_create(document->profile, FG_BY_FUNCTION);
    // A heap metric's self costs only list the allocators.
    if (!(ranking.metric->flags & FG_METRIC_HEAP) || !fg_document_is_for_people(document))
        fg_ranking_write(document, places, &functions, FG_BY_FUNCTION, ranking);
    ranking.sort = FG_SORT_TOTAL;
    ranking.key = "functions_by_total";
    fg_ranking_write(document, places, &functions, FG_BY_FUNCTION, ranking);
    fg_groups_release(&functions);
}

static void write_everything(fg_document *document, fg_places *places,
                             const fg_report_options *options)
{
    const fg_profile *profile = document->profile;
    const fg_metric *metric = options->metric;
    bool is_heap = metric->flags & FG_METRIC_HEAP;
    fg_ranking ranking = {.metric = metric, .top = rows(options, SOME_ROWS), .is_brief = true};
    fg_groups spots = fg_hot_spots_find(profile, document->closeness);

    fg_overview_write_totals(document, NULL);
    if (metric != profile->metrics.items && !fg_overview_is_headline(document, metric) &&
        fg_document_is_for_people(document))
        fg_overview_write_totals(document, metric);
    // Names alone, as in a folded file, say too little of whose code is whose.
    if (is_heap || profile->symbols->objects.count > 1 || profile->symbols->files.count > 1)
        fg_ranking_write(document, places, &spots, FG_BY_HOT_SPOT, ranking);
    if (fg_owner_lacks_lines(profile->symbols, document->closeness))
        fg_document_say(document, FG_PROSE_LEGEND, "Build %s to see your source lines.",
                        fg_owner_build_for_lines(profile->symbols));
    if (!is_heap)
        fg_time_causes_write(document, &spots, ranking.top);
    write_functions(document, places, ranking);
    ranking.top = rows(options, FEW_ROWS);
    write_grouped(document, places, FG_BY_STACK, ranking);
    if (is_heap || metric == profile->metrics.items)
        fg_heap_report(document, places, &spots, metric, ranking.top);
    fg_bytes_write_use(document, places, &spots, ranking.top);
    fg_sharing_write(document, ranking.top);
    fg_groups_release(&spots);
}

void fg_report_write(fg_document *document, const fg_report_options *options)
{
    fg_places places = {.symbols = document->profile->symbols, .search = options->search};
    fg_overview_write_title(document, "Profile", options->name);
    fg_document_metric(document, options->metric);
    fg_document_field(document, "total",
                      fg_cell_amount(options->metric, fg_column_sum(&options->metric->self)));
    if (options->is_one_table)
        write_one_table(document, &places, options);
    else
        write_everything(document, &places, options);
    fg_places_release(&places);
}
