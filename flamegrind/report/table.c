#include "report/table.h"

#include "base/sort.h"
#include "base/text.h"

void fg_row_add(fg_row *row, const char *key, const char *heading, fg_need need, fg_cell cell)
{
    FG_PUSH(&row->fields, (fg_field){key, heading, need, cell});
}

const char *fg_row_format(fg_row *row, const char *format, ...)
{
    fg_chars raw = {0}, printable = {0};
    va_list arguments;
    va_start(arguments, format);
    fg_chars_format_list(&raw, format, arguments);
    va_end(arguments);
    fg_text_append_printable(&printable, raw.count ? raw.items : "", raw.count);
    FG_RELEASE(&raw);
    FG_PUSH(&row->texts, printable.items);
    return printable.items;
}

static void clear(fg_row *row)
{
    for (size_t i = 0; i < row->texts.count; i++)
        fg_host_release(row->texts.items[i]);
    row->texts.count = row->fields.count = 0;
}

void fg_row_release(fg_row *row)
{
    clear(row);
    FG_RELEASE(&row->texts);
    FG_RELEASE(&row->fields);
}

void fg_table_fill(const fg_table *table, size_t position, fg_row *row)
{
    clear(row);
    table->fill(table->data, position < table->ids.count ? table->ids.items[position] : 0, row);
}

static int highest_first(const void *data, uint32_t a, uint32_t b)
{
    const uint64_t *values = data;
    return FG_ORDER(values[b], values[a]);
}

static void keep_highest(fg_ids *ids, const uint64_t *values, size_t top)
{
    fg_sort_ids(ids->items, ids->count, highest_first, values);
    if (top)
        ids->count = FG_MIN(ids->count, top);
}

void fg_table_rank(fg_table *table, const uint64_t *values, size_t count, size_t top)
{
    fg_ids *ids = &table->ids;
    uint64_t to_beat = 0;
    size_t candidates = 0;
    ids->count = 0;
    for (size_t id = 1; id < count; id++) {
        candidates += values[id] != 0;
        if (values[id] <= to_beat)
            continue;
        FG_PUSH(ids, (uint32_t)id);
        if (top && ids->count / 2 > top) {
            keep_highest(ids, values, top);
            to_beat = values[FG_LAST(ids)];
        }
    }
    keep_highest(ids, values, top);
    table->omitted = candidates - ids->count;
}
