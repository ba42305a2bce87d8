// Writes a document as one JSON object. A table is an array of objects, one to a line.
#include "base/hosted/json.h"
#include "report/numbers.h"
#include "report/stack.h"

static void write_stack(fg_document *document, fg_context_id context)
{
    fg_ids functions = fg_stack_functions(document->profile, context);
    fg_output_char(document->output, '[');
    for (size_t i = functions.count; i--;) {
        fg_json_write_string(document->output,
                             fg_symbols_name(document->profile->symbols, functions.items[i]));
        fg_output_text(document->output, i ? ", " : "");
    }
    fg_output_char(document->output, ']');
    FG_RELEASE(&functions);
}

static void write_value(fg_document *document, fg_cell cell)
{
    if (cell.is_unknown) {
        fg_output_text(document->output, "null");
    } else if (cell.type == FG_CELL_STACK) {
        write_stack(document, (fg_context_id)cell.value);
    } else if (cell.type >= FG_CELL_WORDS) {
        fg_json_write_string(document->output, cell.text);
    } else {
        fg_numeral number = fg_numbers_for_programs(cell);
        fg_output_text(document->output, *number.text ? number.text : "null");
    }
}

static void start_member(fg_document *document, const char *key, const char *suffix)
{
    fg_output_text(document->output, document->part_count++ ? ",\n  \"" : "{\n  \"");
    fg_output_text(document->output, key);
    fg_output_text(document->output, suffix);
    fg_output_text(document->output, "\": ");
}

static void write_field(fg_document *document, const char *key, fg_cell cell)
{
    start_member(document, key, "");
    write_value(document, cell);
}

static void write_row(fg_document *document, const fg_row *row)
{
    const char *separator = "{";
    for (size_t i = 0; i < row->fields.count; i++) {
        const fg_field *field = &row->fields.items[i];
        if (!field->key)
            continue;
        fg_output_text(document->output, separator);
        fg_json_write_string(document->output, field->key);
        fg_output_text(document->output, ": ");
        write_value(document, field->cell);
        separator = ", ";
    }
    fg_output_char(document->output, '}');
}

static void write_table(fg_document *document, const fg_table *table)
{
    if (!table->key)
        return;
    fg_row row = {0};
    start_member(document, table->key, "");
    fg_output_char(document->output, '[');
    for (size_t position = 0; position < table->ids.count; position++) {
        fg_table_fill(table, position, &row);
        fg_output_text(document->output, position ? ",\n    " : "\n    ");
        write_row(document, &row);
    }
    fg_output_text(document->output, table->ids.count ? "\n  ]" : "]");
    fg_row_release(&row);
    if (table->omitted) {
        start_member(document, table->key, "_omitted");
        fg_output_number(document->output, table->omitted);
    }
}

static void finish(fg_document *document)
{
    start_member(document, "warnings", "");
    fg_output_char(document->output, '[');
    for (size_t i = 0; i < document->warnings.count; i++) {
        fg_output_text(document->output, i ? ", " : "");
        fg_json_write_string(document->output, document->warnings.items[i]);
    }
    fg_output_text(document->output, "]\n}\n");
}

const fg_writer fg_json_writer = {.field = write_field, .table = write_table, .finish = finish};
