// Writes a document's table as CSV. Its last column is the unit, if the table has one metric.
#include "base/text.h"
#include "report/numbers.h"
#include "report/stack.h"

#include <string.h>

// A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe.
static void write_text(fg_output *output, const char *text)
{
    const char *start = text + strspn(text, " ");
    bool is_quoted = strpbrk(text, "\",;") != NULL;
    fg_output_text(output, is_quoted ? "\"" : "");
    fg_output_text(output, *start && strchr("=+-@", *start) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fg_output_char(output, '"');
        fg_output_char(output, *text);
    }
    fg_output_text(output, is_quoted ? "\"" : "");
}

static void write_folded_stack(fg_document *document, fg_context_id context)
{
    const fg_symbols *symbols = document->profile->symbols;
    fg_ids functions = fg_stack_functions(document->profile, context);
    fg_chars text = {0};
    fg_chars_append_text(&text, "");
    for (size_t i = functions.count; i--;) {
        const fg_function *function = &symbols->functions.items[functions.items[i]];
        fg_chars_append_text(&text, fg_symbols_text(symbols, function->name));
        fg_chars_append_text(&text, fg_kind_spellings[function->kind].folded_suffix);
        fg_chars_append_text(&text, i ? ";" : "");
    }
    write_text(document->output, text.items);
    FG_RELEASE(&text);
    FG_RELEASE(&functions);
}

static void write_cell(fg_document *document, fg_cell cell)
{
    if (cell.is_unknown)
        return;
    if (cell.type == FG_CELL_STACK)
        write_folded_stack(document, (fg_context_id)cell.value);
    else if (cell.type >= FG_CELL_WORDS)
        write_text(document->output, cell.text);
    else
        fg_output_text(document->output, fg_numbers_for_programs(cell).text);
}

static void write_row(fg_document *document, const fg_table *table, fg_row *row, bool as_keys)
{
    if (table->metric)
        fg_row_add(row, "unit", NULL, FG_ESSENTIAL,
                   fg_document_cell(document, row, table->metric->unit));
    const char *separator = "";
    for (size_t i = 0; i < row->fields.count; i++) {
        const fg_field *field = &row->fields.items[i];
        if (!field->key)
            continue;
        fg_output_text(document->output, separator);
        if (as_keys)
            write_text(document->output, field->key);
        else
            write_cell(document, field->cell);
        separator = ",";
    }
    fg_output_char(document->output, '\n');
}

static void write_table(fg_document *document, const fg_table *table)
{
    if (!table->key || document->part_count++)
        return;
    fg_row row = {0};
    fg_table_fill(table, 0, &row);
    write_row(document, table, &row, true);
    for (size_t position = 0; position < table->ids.count; position++) {
        fg_table_fill(table, position, &row);
        write_row(document, table, &row, false);
    }
    fg_row_release(&row);
}

const fg_writer fg_csv_writer = {.table = write_table};
