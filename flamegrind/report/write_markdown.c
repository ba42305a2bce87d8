// Writes a document as GitHub's Markdown. The user's text goes in code spans, where it can make no
// markup, link or mention.
#include "report/columns.h"
#include "report/numbers.h"
#include "report/stack.h"

#include <string.h>

enum { NAME_COLUMNS = 80, STACK_COLUMNS = 200 };

static void write_escaped(fg_output *output, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\\`*_[]|~#$!@", *text)) {
            fg_output_text(output, "&#");
            fg_output_number(output, (unsigned char)*text);
            fg_output_char(output, ';');
        } else {
            fg_output_char(output, *text);
        }
    }
}

static void write_fence(fg_output *output, size_t length)
{
    while (length--)
        fg_output_char(output, '`');
}

// Parsers disagree on a backslash before an escaped bar, so that one is spelled as a byte.
static void write_code(fg_output *output, const char *text)
{
    size_t fence = 1;
    for (const char *run = text; (run = strchr(run, '`')); run += strspn(run, "`"))
        fence = FG_MAX(fence, strspn(run, "`") + 1);
    write_fence(output, fence);
    fg_output_text(output, fence > 1 ? " " : "");
    for (; *text; text++) {
        if (*text == '|')
            fg_output_text(output, "\\|");
        else if (*text == '\\' && text[1] == '|')
            fg_output_text(output, "\\x5c");
        else
            fg_output_char(output, (char)(*text == '\n' ? ' ' : *text));
    }
    fg_output_text(output, fence > 1 ? " " : "");
    write_fence(output, fence);
}

static void start_part(fg_document *document)
{
    fg_output_text(document->output, document->part_count++ ? "\n" : "");
}

static void write_prose(fg_document *document, fg_prose kind, const char *text)
{
    static const char *const openings[] = {[FG_PROSE_TITLE] = "## ",
                                           [FG_PROSE_HEADING] = "### ",
                                           [FG_PROSE_NOTE] = "",
                                           [FG_PROSE_LEGEND] = "",
                                           [FG_PROSE_WARNING] = "> **Warning:** ",
                                           [FG_PROSE_PICTURE] = "```text\n"};
    start_part(document);
    fg_output_text(document->output, openings[kind]);
    if (kind == FG_PROSE_PICTURE)
        fg_output_text(document->output, text);
    else
        write_escaped(document->output, text);
    fg_output_text(document->output, kind == FG_PROSE_PICTURE ? "```\n" : "\n");
}

static void write_cell(fg_document *document, fg_columns *layout, fg_cell cell)
{
    bool is_ours = cell.type <= FG_CELL_WORDS || cell.type == FG_CELL_REMARK;
    fg_chars text = {0};
    if (cell.type == FG_CELL_STACK)
        fg_stack_append_callers(document, (fg_context_id)cell.value, STACK_COLUMNS, 1, &text);
    else
        fg_columns_append_cell(layout, &document->style, cell, is_ours ? FG_WIDEST : NAME_COLUMNS,
                               &text);
    if (is_ours)
        write_escaped(document->output, text.items);
    else if (text.count)
        write_code(document->output, text.items);
    FG_RELEASE(&text);
}

typedef enum { HEADINGS, ALIGNMENTS, CELLS } row_part;

static void write_row(fg_document *document, fg_columns *layout, const fg_row *row, row_part part)
{
    fg_output_char(document->output, '|');
    for (size_t i = 0; i < row->fields.count; i++) {
        const fg_field *field = &row->fields.items[i];
        bool is_unmeasured = field->cell.type >= FG_CELL_STACK && field->heading;
        if (!layout->columns.items[i].width && !is_unmeasured)
            continue;
        fg_output_char(document->output, ' ');
        if (part == HEADINGS)
            write_escaped(document->output, field->heading);
        else if (part == ALIGNMENTS)
            fg_output_text(document->output, fg_cell_is_number(field->cell) ? "---:" : "---");
        else
            write_cell(document, layout, field->cell);
        fg_output_text(document->output, " |");
    }
    fg_output_char(document->output, '\n');
}

static void write_rows(fg_document *document, const fg_table *table)
{
    fg_columns layout = fg_columns_create(document, table);
    fg_row row = {0};
    start_part(document);
    for (size_t position = 0; position < table->ids.count; position++) {
        fg_table_fill(table, position, &row);
        if (!position) {
            write_row(document, &layout, &row, HEADINGS);
            write_row(document, &layout, &row, ALIGNMENTS);
        }
        write_row(document, &layout, &row, CELLS);
    }
    fg_row_release(&row);
    fg_columns_release(&layout);
}

static void write_table(fg_document *document, const fg_table *table)
{
    if (table->title) {
        fg_chars title = {0};
        fg_document_append_title(document, table, &title);
        write_prose(document, FG_PROSE_HEADING, title.items);
        FG_RELEASE(&title);
    }
    if (table->ids.count)
        write_rows(document, table);
    else
        write_prose(document, FG_PROSE_NOTE, "None.");
    if (table->omitted)
        fg_document_say(document, FG_PROSE_NOTE, "And %s more%s.",
                        fg_numbers_amount(NULL, table->omitted).text,
                        table->omits_wrappers ? ", mere wrappers among them" : "");
}

const fg_writer fg_markdown_writer = {.prose = write_prose, .table = write_table};
