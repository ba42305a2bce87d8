#include "report/table.h"

#include "base/text.h"
#include "query/rank.h"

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

void fg_table_rank(fg_table *table, const uint64_t *values, size_t count, size_t top)
{
    table->omitted = fg_rank_highest(values, count, top, &table->ids);
}
