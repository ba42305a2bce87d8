// Writes a document for a terminal.
#include "base/hosted/text_width.h"
#include "report/columns.h"
#include "report/numbers.h"
#include "report/stack.h"

#include <string.h>

enum { STACK_INDENT = 6, STACK_LINES = 2 };

static void start_part(fg_document *document, bool needs_space, bool is_heading)
{
    if (document->part_count++ && needs_space && !document->follows_heading &&
        !document->is_compact)
        fg_output_char(document->output, '\n');
    document->follows_heading = is_heading;
}

static void write_line(fg_document *document, fg_tone tone, const char *text)
{
    fg_chars line = {0};
    fg_style_append_start(&document->style, text, document->style.width, &line);
    fg_style_write(&document->style, tone, line.items, document->output);
    fg_output_char(document->output, '\n');
    FG_RELEASE(&line);
}

static void write_prose(fg_document *document, fg_prose kind, const char *text)
{
    const fg_style *style = &document->style;
    fg_chars warning = {0};
    start_part(document, kind <= FG_PROSE_HEADING, kind == FG_PROSE_HEADING);
    if (kind == FG_PROSE_PICTURE) {
        fg_output_text(document->output, text);
    } else if (kind == FG_PROSE_TITLE || document->is_compact) {
        write_line(document, kind <= FG_PROSE_HEADING ? FG_STRONG : FG_PLAIN, text);
    } else if (kind == FG_PROSE_HEADING) {
        fg_style_write_wrapped(style, FG_STRONG, text, 0, 0, document->output);
    } else if (kind != FG_PROSE_WARNING) {
        fg_style_write_wrapped(style, kind == FG_PROSE_LEGEND ? FG_FAINT : FG_PLAIN, text, 2, 2,
                               document->output);
    } else {
        fg_chars_format(&warning, "warning: %s", text);
        fg_style_write_wrapped(style, FG_CAUTION, warning.items, 0, 2, document->output);
    }
    FG_RELEASE(&warning);
}

// Spaces are held back until text follows them, so that no line ends in one.
static void write_fields(fg_document *document, fg_columns *layout, const fg_row *row,
                         bool as_headings)
{
    fg_chars text = {0};
    size_t spaces = 0;
    for (size_t i = 0; i < row->fields.count; i++) {
        const fg_field *field = &row->fields.items[i];
        size_t width = layout->columns.items[i].width;
        if (!width)
            continue;
        fg_cell cell =
            as_headings ? fg_cell_text(FG_CELL_WORDS, FG_FAINT, field->heading) : field->cell;
        text.count = 0;
        fg_columns_append_cell(layout, &document->style, cell, width, &text);
        size_t length = fg_text_width_columns(text.items), padding = width - FG_MIN(length, width);
        bool is_number = fg_cell_is_number(field->cell);
        spaces += FG_COLUMN_GAP + (is_number ? padding : 0);
        if (text.count) {
            fg_style_write_spaces(spaces, document->output);
            fg_style_write(&document->style, cell.tone, text.items, document->output);
            spaces = 0;
        }
        spaces += is_number ? 0 : padding;
    }
    fg_output_char(document->output, '\n');
    FG_RELEASE(&text);
}

static void write_callers(fg_document *document, fg_context_id context)
{
    fg_chars text = {0};
    fg_stack_append_callers(document, context, document->style.width - STACK_INDENT, STACK_LINES,
                            &text);
    char *rest = NULL;
    for (char *line = strtok_r(text.items, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        fg_style_write_spaces(STACK_INDENT, document->output);
        fg_style_write(&document->style, FG_FAINT, line, document->output);
        fg_output_char(document->output, '\n');
    }
    FG_RELEASE(&text);
}

static void write_below(fg_document *document, const fg_row *row)
{
    for (size_t i = 0; i < row->fields.count; i++) {
        fg_cell cell = row->fields.items[i].cell;
        if (cell.type == FG_CELL_STACK && !cell.is_unknown && row->fields.items[i].heading)
            write_callers(document, (fg_context_id)cell.value);
        if (cell.type == FG_CELL_REMARK)
            fg_style_write_wrapped(&document->style, cell.tone, cell.text, STACK_INDENT,
                                   STACK_INDENT, document->output);
    }
}

static bool has_headings(const fg_row *row)
{
    for (size_t i = 0; i < row->fields.count; i++)
        if (row->fields.items[i].heading && *row->fields.items[i].heading)
            return true;
    return false;
}

static void write_rows(fg_document *document, const fg_table *table)
{
    fg_columns layout = fg_columns_create(document, table);
    fg_row row = {0};
    for (size_t position = 0; position < table->ids.count; position++) {
        fg_table_fill(table, position, &row);
        if (!position && !document->is_compact && has_headings(&row))
            write_fields(document, &layout, &row, true);
        write_fields(document, &layout, &row, false);
        write_below(document, &row);
    }
    fg_row_release(&row);
    fg_columns_release(&layout);
}

static void write_table(fg_document *document, const fg_table *table)
{
    fg_chars text = {0};
    if (table->title && !document->is_compact) {
        fg_document_append_title(document, table, &text);
        write_prose(document, FG_PROSE_HEADING, text.items);
    }
    start_part(document, true, false);
    write_rows(document, table);

    text.count = 0;
    if (table->omitted)
        fg_chars_format(&text, "  and %s more%s", fg_numbers_amount(NULL, table->omitted).text,
                        table->omits_wrappers ? ", mere wrappers among them" : "");
    else if (!table->ids.count)
        fg_chars_append_text(&text, "  none");
    if (text.count && !document->is_compact)
        write_line(document, FG_FAINT, text.items);
    FG_RELEASE(&text);
}

const fg_writer fg_text_writer = {.prose = write_prose, .table = write_table};
