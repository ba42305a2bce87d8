#include "report/each_table.h"

#include "profile/known_metrics.h"
#include "report/changes.h"
#include "report/columns.h"
#include "report/places.h"

enum { ALLOC, ALLOCS, LEAKED, SHOWN_METRICS, LIVE = SHOWN_METRICS, PEAK, HEAP_METRICS };

static const fg_known_metric heap_metrics[HEAP_METRICS] = {FG_ALLOC, FG_ALLOCS, FG_LEAKED, FG_LIVE,
                                                           FG_PEAK};

// The arrays are by row. A report has only the side FG_AFTER.
typedef struct {
    const fg_document *document;
    const fg_groups *rows;
    const fg_metric *metric, *heap[HEAP_METRICS];
    fg_pairs costs, calls, heap_costs[HEAP_METRICS];
    uint8_t *sides;
} view;

// The metric with one side's values. One that the profile lacks has none.
static fg_metric of_side(const fg_diff *diff, const fg_metric *metric, size_t side)
{
    if (!metric)
        return (fg_metric){0};
    return side == FG_BEFORE ? fg_diff_before(diff, metric) : *metric;
}

static void measure(view *from, const fg_diff *diff, size_t side)
{
    const fg_profile *profile = from->rows->profile;
    fg_metric values = of_side(diff, from->metric, side);
    from->costs.on[side] = fg_groups_self(from->rows, &values);
    values = of_side(diff, fg_known_metrics_find(profile, FG_CALLS), side);
    from->calls.on[side] = fg_each_calls(from->rows, &values, diff ? diff->is_inlined : NULL);
    for (size_t i = 0; i < HEAP_METRICS; i++) {
        from->heap[i] = fg_known_metrics_find(profile, heap_metrics[i]);
        values = of_side(diff, from->heap[i], side);
        from->heap_costs[i].on[side] = fg_groups_self(from->rows, &values);
    }
}

static void release(view *from)
{
    fg_pairs_release(&from->costs);
    fg_pairs_release(&from->calls);
    for (size_t i = 0; i < HEAP_METRICS; i++)
        fg_pairs_release(&from->heap_costs[i]);
    fg_host_release(from->sides);
}

// In hundredths, or finer if the metric is.
static fg_cell per_call(const view *from, uint32_t id, size_t side)
{
    static const fg_metric hundredths = {.decimals = 2};
    uint64_t cost = from->costs.on[side][id], calls = from->calls.on[side][id];
    if (!calls)
        return fg_cell_known_if(false, fg_cell_amount(from->metric, 0));
    if (from->metric->decimals || cost > UINT64_MAX / 200)
        return fg_cell_amount(from->metric, cost / calls);
    return fg_cell_amount(&hundredths, (cost * 100 + calls / 2) / calls);
}

static fg_cell calls_cell(const view *from, uint32_t id, size_t side)
{
    uint64_t calls = from->calls.on[side][id];
    return fg_cell_known_if(calls, fg_cell_amount(NULL, calls));
}

// A profile has each stack's share of the process's peak, and not the most that the stack held. But
// that is all it allocated, if it made one allocation or had them all live at some moment.
static fg_cell own_peak(const view *from, uint32_t id)
{
    uint64_t values[HEAP_METRICS];
    for (size_t i = 0; i < HEAP_METRICS; i++)
        values[i] = from->heap_costs[i].on[FG_AFTER][id];
    bool is_exact = (from->heap[ALLOCS] && values[ALLOCS] <= 1) || values[LIVE] == values[ALLOC] ||
                    values[PEAK] == values[ALLOC];
    return fg_cell_known_if(from->heap[ALLOC] && is_exact, fg_cell_amount(NULL, values[ALLOC]));
}

static void add_name(const view *from, uint32_t id, fg_row *row)
{
    fg_row_add(row, "name", "name", FG_ESSENTIAL,
               fg_places_name(from->document, from->rows->rows.items[id].function));
}

static void fill_costs(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_row_add(row, "total", "total", FG_ESSENTIAL,
               fg_cell_amount(from->metric, from->costs.on[FG_AFTER][id]));
    fg_row_add(row, "calls", "calls", FG_IMPORTANT, calls_cell(from, id, FG_AFTER));
    fg_row_add(row, "per_call", "per call", FG_IMPORTANT, per_call(from, id, FG_AFTER));
    for (size_t i = 0; i < SHOWN_METRICS; i++) {
        const char *name = fg_metric_definitions[heap_metrics[i]].name;
        fg_row_add(
            row, name, from->heap[i] == from->metric ? NULL : name, FG_USEFUL,
            fg_cell_known_if(from->heap[i],
                             fg_cell_amount(from->heap[i], from->heap_costs[i].on[FG_AFTER][id])));
    }
    fg_row_add(row, "own_peak", "own peak", FG_OPTIONAL, own_peak(from, id));
    add_name(from, id, row);
}

static void fill_changes(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_changes_add_amounts(row, "", true, from->metric, from->costs.on[FG_BEFORE][id],
                           from->costs.on[FG_AFTER][id]);
    fg_changes_add_status(row, from->sides[id]);
    fg_cell before = per_call(from, id, FG_BEFORE), after = per_call(from, id, FG_AFTER);
    fg_row_add(row, "calls_before", NULL, FG_SPARE, calls_cell(from, id, FG_BEFORE));
    fg_row_add(row, "calls_after", NULL, FG_SPARE, calls_cell(from, id, FG_AFTER));
    fg_row_add(row, "per_call_before", NULL, FG_SPARE, before);
    fg_row_add(row, "per_call_after", NULL, FG_SPARE, after);
    fg_row_add(
        row, NULL, "per call", FG_IMPORTANT,
        fg_cell_known_if(!before.is_unknown && !after.is_unknown && before.metric == after.metric,
                         fg_cell_change(FG_CELL_RELATIVE, NULL, before.value, after.value)));
    for (size_t i = 0; i < SHOWN_METRICS; i++) {
        const char *name = fg_metric_definitions[heap_metrics[i]].name;
        fg_pairs costs = from->heap_costs[i];
        fg_row_add(row, fg_row_format(row, "%s_change", name),
                   from->heap[i] == from->metric ? NULL : name, FG_OPTIONAL,
                   fg_cell_known_if(from->heap[i], fg_cell_change(FG_CELL_CHANGE, from->heap[i],
                                                                  costs.on[FG_BEFORE][id],
                                                                  costs.on[FG_AFTER][id])));
    }
    add_name(from, id, row);
}

static void write_table(fg_document *document, view *from, fg_row_filler *fill,
                        const uint64_t *sizes, size_t top)
{
    fg_table table = {
        .key = "each", .title = "Each", .metric = from->metric, .fill = fill, .data = from};
    if (top && top != FG_USUAL_TOP)
        fg_table_rank(&table, sizes, from->rows->rows.count, top);
    else
        table.ids = fg_each_sorted(from->rows);
    fg_document_metric(document, from->metric);
    bool has_own_peak = fg_columns_shows(document, &table, "own_peak");
    fg_document_table(document, &table);
    fg_document_caveat(document, from->metric);
    if (has_own_peak)
        fg_document_say(document, FG_PROSE_LEGEND,
                        "own peak: the most that a row's blocks held at once, where the profile "
                        "tells it exactly.");
}

void fg_each_table_write(fg_document *document, const fg_groups *rows, const fg_metric *metric,
                         size_t top)
{
    view from = {.document = document, .rows = rows, .metric = metric};
    measure(&from, NULL, FG_AFTER);
    write_table(document, &from, fill_costs, from.costs.on[FG_AFTER], top);
    release(&from);
}

void fg_each_table_compare(fg_document *document, const fg_diff *diff, const fg_groups *rows,
                           const fg_metric *metric, size_t top)
{
    view from = {
        .document = document, .rows = rows, .metric = metric, .sides = fg_each_sides(rows, diff)};
    measure(&from, diff, FG_BEFORE);
    measure(&from, diff, FG_AFTER);
    uint64_t *sizes = fg_pairs_distances(from.costs, rows->rows.count, false);
    write_table(document, &from, fill_changes, sizes, top);
    fg_host_release(sizes);
    release(&from);
}
