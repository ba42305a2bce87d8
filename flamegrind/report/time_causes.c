#include "report/time_causes.h"

#include "profile/known_metrics.h"

enum { CAUSES = FG_TIME_KERNEL - FG_TIME_COMPUTING + 1 };

typedef struct {
    fg_document *document;
    const fg_groups *spots;
    const fg_metric *time;
    uint64_t whole;
    uint64_t *times, *parts[CAUSES]; // by hot spot
} causes_view;

static void add_shares(const uint64_t parts[CAUSES], uint64_t whole, fg_row *row)
{
    static const char *const names[CAUSES][2] = {{"computing_percent", "compute"},
                                                 {"memory_percent", "memory"},
                                                 {"mispredicts_percent", "mispredict"},
                                                 {"kernel_percent", "kernel"}};
    for (size_t i = 0; i < CAUSES; i++) {
        fg_cell cell = fg_cell_share(parts[i], whole);
        cell.tone = parts[i] > whole / 2 ? FG_STRONG : parts[i] ? FG_PLAIN : FG_FAINT;
        fg_row_add(row, names[i][0], names[i][1], FG_IMPORTANT, cell);
    }
}

static void fill_causes(void *data, uint32_t id, fg_row *row)
{
    const causes_view *from = data;
    uint64_t parts[CAUSES];
    for (size_t i = 0; i < CAUSES; i++)
        parts[i] = from->parts[i][id];
    fg_row_add(row, "time", "time", FG_OPTIONAL, fg_cell_amount(from->time, from->times[id]));
    fg_row_add(row, "percent", "share", FG_ESSENTIAL, fg_cell_share(from->times[id], from->whole));
    add_shares(parts, from->times[id], row);
    fg_places_add_spot(from->document, row, from->spots->rows.items[id]);
}

void fg_time_causes_write(fg_document *document, const fg_groups *spots, size_t top)
{
    causes_view from = {document, spots, .time = fg_known_metrics_find(document->profile, FG_TIME)};
    for (size_t metric = FG_TIME; metric <= FG_TIME_KERNEL; metric++)
        if (!fg_known_metrics_find(document->profile, metric))
            return;
    from.whole = fg_column_sum(&from.time->self);
    from.times = fg_groups_self(spots, from.time);
    for (size_t i = 0; i < CAUSES; i++)
        from.parts[i] =
            fg_groups_self(spots, fg_known_metrics_find(document->profile, FG_TIME_COMPUTING + i));
    fg_table table = {.key = "time_causes",
                      .title = "Why hot spots are slow",
                      .metric = from.time,
                      .fill = fill_causes,
                      .data = &from};
    fg_table_rank(&table, from.times, spots->rows.count, top);
    fg_document_table(document, &table);
    fg_host_release(from.times);
    for (size_t i = 0; i < CAUSES; i++)
        fg_host_release(from.parts[i]);
}
