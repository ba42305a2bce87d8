#include "report/sharing.h"

#include "base/sort.h"
#include "profile/known_metrics.h"

#include <inttypes.h>

typedef struct {
    const fg_document *document;
    const fg_details *details;
    fg_map line_ids;    // plus 1, by address
    fg_column accesses; // by line
    bool *ends_block;   // by detail: the next row is not about the same line and stack
} view;

static uint32_t line_of(const view *from, uint32_t id)
{
    return fg_map_get(&from->line_ids, from->details->items[id].line) - 1;
}

static int by_line(const void *data, uint32_t a, uint32_t b)
{
    const view *from = data;
    const fg_detail *first = &from->details->items[a], *second = &from->details->items[b];
    int order =
        FG_ORDER(from->accesses.items[line_of(from, b)], from->accesses.items[line_of(from, a)]);
    order = order ? order : FG_ORDER(first->line, second->line);
    order = order ? order : FG_ORDER(first->context, second->context);
    // Lines that were added up have no address, so their variable keeps them together.
    order = order || first->line ? order : FG_ORDER(first->name, second->name);
    return order ? order : FG_ORDER(first->thread, second->thread);
}

static void fill(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_detail use = id < from->details->count ? from->details->items[id] : (fg_detail){0};
    const char *other = use.context ? "a heap block" : "a stack or a mapping";
    const char *line = use.line ? fg_row_format(row, "%#" PRIx64, use.line) : "many";
    fg_row_add(row, "cache_line", "cache line", FG_IMPORTANT,
               fg_cell_text(FG_CELL_WORDS, FG_FAINT, line));
    fg_row_add(row, "thread", "thread", FG_ESSENTIAL, fg_cell_amount(NULL, use.thread));
    fg_row_add(row, "offset", "offset", FG_ESSENTIAL, fg_cell_amount(NULL, use.offset));
    fg_row_add(row, "size", "size", FG_IMPORTANT, fg_cell_amount(NULL, use.size));
    fg_row_add(row, "reads", "reads", FG_USEFUL, fg_cell_amount(NULL, use.reads));
    fg_row_add(row, "writes", "writes", FG_ESSENTIAL, fg_cell_amount(NULL, use.writes));
    fg_cell variable = fg_document_cell(from->document, row, use.name);
    fg_row_add(row, "variable", NULL, FG_ESSENTIAL, variable);
    fg_row_add(row, NULL, "in", FG_ESSENTIAL,
               use.name ? variable : fg_cell_text(FG_CELL_CODE, FG_FAINT, other));
    bool shows_stack =
        use.context && (from->ends_block[id] || !fg_document_is_for_people(from->document));
    fg_row_add(row, "stack", "allocated at", FG_ESSENTIAL,
               fg_cell_known_if(shows_stack, fg_cell_stack(shows_stack ? use.context : 0)));
}

// Keeps the rows of the first `top` lines.
static void cut(view *from, fg_table *table, size_t top)
{
    size_t kept = 0;
    for (size_t lines = 0; kept < table->ids.count && (!top || lines < top); kept++) {
        const fg_detail *items = from->details->items, *own = &items[table->ids.items[kept]];
        const fg_detail *next =
            kept + 1 < table->ids.count ? &items[table->ids.items[kept + 1]] : NULL;
        bool ends_line = !next || next->line != own->line;
        from->ends_block[own - items] = ends_line || next->context != own->context;
        lines += ends_line;
    }
    table->omitted = table->ids.count - kept;
    table->ids.count = kept;
}

void fg_sharing_write(fg_document *document, size_t top)
{
    if (!fg_known_metrics_find(document->profile, FG_FALSE_SHARING))
        return;
    view from = {.document = document, .details = &document->profile->details};
    from.ends_block = fg_host_allocate(from.details->count + 1);
    fg_table table = {
        .key = "false_sharing", .title = "False sharing", .fill = fill, .data = &from};
    for (uint32_t id = 0; id < from.details->count; id++) {
        const fg_detail *use = &from.details->items[id];
        if (use->kind != FG_DETAIL_SHARING)
            continue;
        if (!fg_map_get(&from.line_ids, use->line)) {
            FG_PUSH(&from.accesses, 0);
            fg_map_set(&from.line_ids, use->line, (uint32_t)from.accesses.count);
        }
        fg_column_add(&from.accesses, line_of(&from, id), use->reads + use->writes);
        FG_PUSH(&table.ids, id);
    }
    fg_sort_ids(table.ids.items, table.ids.count, by_line, &from);
    cut(&from, &table, top);
    if (table.ids.count || !fg_document_is_for_people(document))
        fg_document_table(document, &table);
    if (from.accesses.count)
        fg_document_say(document, FG_PROSE_LEGEND,
                        "These are candidates: the threads can run at once, but nothing was timed. "
                        "Offsets are in the variable or block, or else in the line. What two "
                        "threads share fewer than %d times is left out.",
                        FG_LEAST_SHARING);
    else
        fg_document_say(document, FG_PROSE_NOTE,
                        "No false sharing was found, of %d accesses or more.", FG_LEAST_SHARING);
    fg_host_release(from.ends_block);
    fg_map_release(&from.line_ids);
    FG_RELEASE(&from.accesses);
}
