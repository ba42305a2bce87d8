#include "report/bytes.h"

#include "profile/known_metrics.h"
#include "query/offsets.h"
#include "query/rank.h"

enum { ROWS_FOR_A_PLACE = 16 };

typedef struct {
    const fg_document *document;
    const fg_metric *metric;
    uint64_t *values, *blocks; // by the string of the type's name, plus 1
    uint64_t total;
} type_view;

static void fill_type(void *data, uint32_t id, fg_row *row)
{
    const type_view *from = data;
    const char *name = id > 1 ? fg_document_string(from->document, id - 1) : FG_UNKNOWN_TYPE;
    fg_row_add(row, "total", "total", FG_ESSENTIAL, fg_cell_amount(from->metric, from->values[id]));
    fg_row_add(row, NULL, "%", FG_IMPORTANT, fg_cell_share(from->values[id], from->total));
    fg_row_add(row, "allocs", "allocs", FG_USEFUL, fg_cell_amount(NULL, from->blocks[id]));
    fg_row_add(row, "type", "type", FG_ESSENTIAL,
               fg_cell_text(FG_CELL_SOURCE, id > 1 ? FG_PLAIN : FG_FAINT, name));
}

static uint64_t *by_type(const fg_profile *profile, const fg_string_id *types,
                         const fg_metric *metric)
{
    uint64_t *values =
        fg_host_allocate((fg_strings_count(&profile->symbols->strings) + 1) * sizeof *values);
    for (size_t id = 1; metric && id < metric->self.count; id++)
        values[types[id] + 1] += metric->self.items[id];
    return values;
}

void fg_bytes_write_types(fg_document *document, const fg_metric *metric, size_t top)
{
    const fg_profile *profile = document->profile;
    fg_string_id *types = fg_details_types(&profile->details, profile->tree.contexts.count);
    type_view from = {document, metric, by_type(profile, types, metric),
                      by_type(profile, types, fg_known_metrics_find(profile, FG_ALLOCS)),
                      fg_column_sum(&metric->self)};
    fg_table table = {
        .key = "types", .title = "Types", .metric = metric, .fill = fill_type, .data = &from};
    fg_table_rank(&table, from.values, fg_strings_count(&profile->symbols->strings) + 1, top);
    fg_document_table(document, &table);
    fg_host_release(from.values);
    fg_host_release(from.blocks);
    fg_host_release(types);
}

typedef struct {
    const fg_document *document;
    fg_places *places;
    const fg_groups *spots;
    uint64_t *alloc, *read, *written, *untouched; // by hot spot
    fg_details offsets;
} use_view;

static void fill_use(void *data, uint32_t id, fg_row *row)
{
    const use_view *from = data;
    fg_group spot = from->spots->rows.items[id];
    fg_row_add(row, "untouched", "untouched", FG_ESSENTIAL,
               fg_cell_amount(NULL, from->untouched[id]));
    fg_row_add(row, NULL, "of alloc", FG_IMPORTANT,
               fg_cell_share(from->untouched[id], from->alloc[id]));
    fg_row_add(row, "alloc", NULL, FG_ESSENTIAL, fg_cell_amount(NULL, from->alloc[id]));
    fg_row_add(row, "heap-written", "written", FG_ESSENTIAL,
               fg_cell_amount(NULL, from->written[id]));
    fg_row_add(row, "heap-read", "read", FG_USEFUL, fg_cell_amount(NULL, from->read[id]));
    fg_places_add_spot(from->document, row, spot);
    fg_places_add_excerpt(from->document, from->places, row, spot.location);
    fg_places_add_hint(from->document, row, spot);
}

static void fill_offset(void *data, uint32_t id, fg_row *row)
{
    const use_view *from = data;
    fg_detail run = id < from->offsets.count ? from->offsets.items[id] : (fg_detail){0};
    fg_row_add(row, "offset", "offset", FG_ESSENTIAL, fg_cell_amount(NULL, run.offset));
    fg_row_add(row, "size", "size", FG_ESSENTIAL, fg_cell_amount(NULL, run.size));
    fg_row_add(row, "reads", "reads", FG_ESSENTIAL, fg_cell_amount(NULL, run.reads));
    fg_row_add(row, "writes", "writes", FG_ESSENTIAL, fg_cell_amount(NULL, run.writes));
    fg_row_add(row, "field", "field", FG_ESSENTIAL,
               fg_document_cell(from->document, row, run.name));
    size_t first = row->fields.count;
    fg_places_add_spot(from->document, row,
                       from->spots->rows.items[from->spots->of_context[run.context]]);
    // People only need the place at the start of its block.
    for (size_t i = first; i < row->fields.count; i++)
        row->fields.items[i].cell.is_unknown |=
            run.offset && fg_document_is_for_people(from->document);
}

static void write_table(fg_document *document, fg_table *table)
{
    if (table->ids.count || !fg_document_is_for_people(document))
        fg_document_table(document, table);
    FG_RELEASE(&table->ids);
}

// For the places that allocate most, of those whose blocks have one size.
static void write_offsets(fg_document *document, use_view *from, size_t top)
{
    const fg_details *details = &document->profile->details;
    uint64_t *ranks = fg_host_allocate(from->spots->rows.count * sizeof *ranks);
    for (size_t i = 0; i < details->count; i++) {
        uint32_t spot = from->spots->of_context[details->items[i].context];
        if (details->items[i].kind == FG_DETAIL_ACCESSES &&
            (from->read[spot] || from->written[spot]))
            ranks[spot] = from->alloc[spot];
    }
    fg_ids spots = {0};
    fg_rank_highest(ranks, from->spots->rows.count, 0, &spots);
    fg_table table = {
        .key = "offsets", .title = "Accesses by offset", .fill = fill_offset, .data = from};
    for (size_t i = 0, shown = 0; i < spots.count && (!top || shown < top); i++) {
        size_t first = from->offsets.count;
        fg_offsets_of_group(from->spots, spots.items[i], fg_document_is_for_people(document),
                            &from->offsets);
        shown += from->offsets.count > first;
        for (size_t row = first; row < from->offsets.count; row++) {
            if (top && fg_document_is_for_people(document) &&
                row - first >= FG_MAX(top, ROWS_FOR_A_PLACE))
                table.omitted++;
            else
                FG_PUSH(&table.ids, (uint32_t)row);
        }
    }
    bool has_rows = table.ids.count;
    write_table(document, &table);
    if (has_rows)
        fg_document_say(document, FG_PROSE_LEGEND,
                        "A row has the counts of its busiest byte, over all the place's blocks.");
    FG_RELEASE(&spots);
    FG_RELEASE(&from->offsets);
    fg_host_release(ranks);
}

void fg_bytes_write_use(fg_document *document, fg_places *places, const fg_groups *spots,
                        size_t top)
{
    const fg_profile *profile = document->profile;
    if (!fg_known_metrics_find(profile, FG_UNTOUCHED))
        return;
    use_view from = {document,
                     places,
                     spots,
                     fg_groups_self(spots, fg_known_metrics_find(profile, FG_ALLOC)),
                     fg_groups_self(spots, fg_known_metrics_find(profile, FG_HEAP_READ)),
                     fg_groups_self(spots, fg_known_metrics_find(profile, FG_HEAP_WRITTEN)),
                     fg_groups_self(spots, fg_known_metrics_find(profile, FG_UNTOUCHED)),
                     {0}};
    fg_table waste = {
        .key = "untouched", .title = "Never touched (bytes)", .fill = fill_use, .data = &from};
    fg_table_rank(&waste, from.untouched, spots->rows.count, top);
    write_table(document, &waste);

    uint64_t *unread = fg_host_allocate(spots->rows.count * sizeof *unread);
    for (size_t id = 0; id < spots->rows.count; id++)
        unread[id] = from.read[id] ? 0 : from.written[id];
    fg_table table = {.key = "never_read",
                      .title = "Written and never read (bytes)",
                      .fill = fill_use,
                      .data = &from};
    fg_table_rank(&table, unread, spots->rows.count, top);
    write_table(document, &table);
    write_offsets(document, &from, top);
    fg_host_release(unread);
    fg_host_release(from.alloc);
    fg_host_release(from.read);
    fg_host_release(from.written);
    fg_host_release(from.untouched);
}
