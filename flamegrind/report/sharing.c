#include "report/sharing.h"

#include "base/sort.h"
#include "profile/known_metrics.h"

#include <inttypes.h>

enum { MOST_LINES = 4 }; // that people are shown of one variable or allocating stack

// The rows are in groups: those of one line, or those that add up many lines of one place.
typedef struct {
    const fg_document *document;
    const fg_details *details;
    uint32_t *groups;   // by detail
    fg_column accesses; // by group
    bool *ends_block;   // by detail: the next row is not about the same group and stack
} view;

static uint64_t place_of(const fg_detail *use)
{
    return fg_map_pair(use->context, use->name);
}

// By place.
static fg_map count_lines(const fg_details *details)
{
    fg_map counts = {0};
    fg_strings seen = {0};
    for (const fg_detail *use = details->items; use != details->items + details->count; use++) {
        uint64_t key[] = {place_of(use), use->line};
        size_t count = fg_strings_count(&seen);
        if (use->kind == FG_DETAIL_SHARING && place_of(use) &&
            fg_strings_intern(&seen, (const char *)key, sizeof key) >= count)
            fg_map_set(&counts, key[0], fg_map_get(&counts, key[0]) + 1);
    }
    fg_strings_release(&seen);
    return counts;
}

// Adds up a thread's rows about one place in one line, of which merged profiles have several.
static fg_details add_up(const fg_details *details, size_t most_lines)
{
    fg_details sums = {0};
    fg_strings keys = {0};
    fg_map lines = count_lines(details);
    for (size_t i = 0; i < details->count; i++) {
        fg_detail use = details->items[i];
        if (use.kind != FG_DETAIL_SHARING)
            continue;
        use.line = fg_map_get(&lines, place_of(&use)) > most_lines ? 0 : use.line;
        uint64_t key[] = {place_of(&use), use.line, use.thread, use.line ? use.offset : 0};
        size_t row = fg_strings_intern(&keys, (const char *)key, sizeof key) - 1;
        if (row == sums.count) {
            FG_PUSH(&sums, use);
            continue;
        }
        FG_ASSERT(sums.items);
        fg_detail *sum = &sums.items[row];
        uint64_t end = FG_MAX(sum->offset + sum->size, use.offset + use.size);
        sum->offset = FG_MIN(sum->offset, use.offset);
        sum->size = end - sum->offset;
        sum->reads += use.reads;
        sum->writes += use.writes;
    }
    fg_strings_release(&keys);
    fg_map_release(&lines);
    return sums;
}

static bool is_minor(const fg_detail *use)
{
    return use->reads + use->writes < FG_LEAST_SHARING;
}

static int by_group(const void *data, uint32_t a, uint32_t b)
{
    const view *from = data;
    const fg_detail *first = &from->details->items[a], *second = &from->details->items[b];
    int order =
        FG_ORDER(from->accesses.items[from->groups[b]], from->accesses.items[from->groups[a]]);
    order = order ? order : FG_ORDER(first->line, second->line);
    order = order ? order : FG_ORDER(from->groups[a], from->groups[b]);
    order = order ? order : FG_ORDER(is_minor(first), is_minor(second));
    order = order ? order : FG_ORDER(first->context, second->context);
    return order ? order : FG_ORDER(first->thread, second->thread);
}

static void find_groups(view *from, fg_ids *rows)
{
    fg_map lines = {0}, places = {0}; // groups plus 1
    for (uint32_t id = 0; id < from->details->count; id++) {
        const fg_detail *use = &from->details->items[id];
        fg_map *known = use->line ? &lines : &places;
        uint64_t key = use->line ? use->line : place_of(use);
        if (!fg_map_get(known, key)) {
            FG_PUSH(&from->accesses, 0);
            fg_map_set(known, key, (uint32_t)from->accesses.count);
        }
        from->groups[id] = fg_map_get(known, key) - 1;
        fg_column_add(&from->accesses, from->groups[id], use->reads + use->writes);
        FG_PUSH(rows, id);
    }
    fg_map_release(&lines);
    fg_map_release(&places);
}

static void fill(void *data, uint32_t id, fg_row *row)
{
    const view *from = data;
    fg_detail use = id < from->details->count ? from->details->items[id] : (fg_detail){0};
    const char *other = use.context ? "a heap block" : "a stack or other unnamed memory";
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

// Keeps the rows of the first `top` groups.
static void cut(view *from, fg_table *table, size_t top)
{
    const fg_detail *items = from->details->items;
    const uint32_t *ids = table->ids.items;
    size_t kept = 0;
    for (size_t groups = 0; kept < table->ids.count && (!top || groups < top); kept++) {
        uint32_t own = ids[kept];
        bool ends_group =
            kept + 1 == table->ids.count || from->groups[ids[kept + 1]] != from->groups[own];
        from->ends_block[own] = ends_group || items[ids[kept + 1]].context != items[own].context;
        groups += ends_group;
    }
    table->omitted = table->ids.count - kept;
    table->ids.count = kept;
}

void fg_sharing_write(fg_document *document, size_t top)
{
    if (!fg_known_metrics_find(document->profile, FG_FALSE_SHARING))
        return;
    fg_details rows = add_up(&document->profile->details,
                             top && fg_document_is_for_people(document) ? MOST_LINES : SIZE_MAX);
    view from = {.document = document, .details = &rows};
    from.ends_block = fg_host_allocate(from.details->count + 1);
    fg_table table = {
        .key = "false_sharing", .title = "False sharing", .fill = fill, .data = &from};
    from.groups = fg_host_allocate(from.details->count * sizeof *from.groups);
    find_groups(&from, &table.ids);
    fg_sort_ids(table.ids.items, table.ids.count, by_group, &from);
    cut(&from, &table, top);
    if (table.ids.count || !fg_document_is_for_people(document))
        fg_document_table(document, &table);
    if (from.accesses.count)
        fg_document_say(document, FG_PROSE_LEGEND,
                        "These are candidates: the threads can run at once, but nothing was timed. "
                        "Offsets are those mostly used, in the variable or block, or else in the "
                        "line. What two "
                        "threads share fewer than %d times is left out.",
                        FG_LEAST_SHARING);
    else
        fg_document_say(
            document, FG_PROSE_NOTE,
            "No false sharing was found. What two threads share fewer than %d times is left out.",
            FG_LEAST_SHARING);
    fg_host_release(from.ends_block);
    fg_host_release(from.groups);
    FG_RELEASE(&from.accesses);
    FG_RELEASE(&rows);
}
