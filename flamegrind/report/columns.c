#include "report/columns.h"

#include "base/hosted/text_width.h"
#include "base/text.h"
#include "profile/names.h"
#include "report/numbers.h"
#include "report/stack.h"

// The widths that text columns get in turn, while there is room. Columns are taken, most needed
// first, if they can have their second width.
enum { WIDTH_STEPS = 5, READABLE_STEP = 1 };

static size_t width_at(const fg_table_column *column, size_t step)
{
    static const size_t steps[][WIDTH_STEPS] = {[FG_CELL_WORDS] = {12, 44, 60, 60, FG_WIDEST},
                                                [FG_CELL_CODE] = {8, 18, 18, 60, FG_WIDEST},
                                                [FG_CELL_SOURCE] = {8, 30, 60, 80, FG_WIDEST},
                                                [FG_CELL_PLACE] = {8, 22, 28, 40, FG_WIDEST},
                                                [FG_CELL_NAME] = {10, 20, 32, 48, 80}};
    bool is_text = column->type >= FG_CELL_WORDS && column->type <= FG_CELL_NAME;
    return is_text ? FG_MIN(column->natural, steps[column->type][step]) : column->natural;
}

// Records the name, and returns whether another name in the table is shortened to the same text.
static bool is_ambiguous(fg_columns *layout, const char *name)
{
    fg_chars text = {0};
    fg_chars_append_text(&text, "");
    fg_names_append(&text, name, FG_NAME_NO_TEMPLATES);
    fg_string_id id = fg_strings_intern(&layout->short_names, text.items, text.count);
    FG_RELEASE(&text);
    if (!id)
        return false;
    if (id > layout->full_names.count)
        FG_PUSH(&layout->full_names, name);
    const char **known = &layout->full_names.items[id - 1];
    if (*known && !fg_text_equal(*known, name))
        *known = NULL;
    return !*known;
}

void fg_columns_append_cell(fg_columns *layout, const fg_style *style, fg_cell cell, size_t columns,
                            fg_chars *out)
{
    if (cell.type < FG_CELL_DIGITS)
        fg_chars_append_text(out, fg_numbers_for_people(cell).text);
    else if (cell.is_unknown)
        fg_chars_append_text(out, "");
    else if (cell.type == FG_CELL_NAME && !cell.is_verbatim)
        fg_stack_append_name(style, cell.text, is_ambiguous(layout, cell.text), columns, out);
    else if (cell.type == FG_CELL_PLACE)
        fg_style_append_end(style, cell.text, columns, out);
    else
        fg_style_append_start(style, cell.text, columns, out);
}

// A column in which nothing is known keeps a natural width of 0.
static void measure(fg_columns *layout, const fg_document *document, const fg_table *table)
{
    fg_row row = {0};
    fg_chars text = {0};
    for (size_t position = 0; position < table->ids.count; position++) {
        fg_table_fill(table, position, &row);
        FG_RESIZE(&layout->columns, row.fields.count);
        for (size_t i = 0; i < row.fields.count; i++) {
            const fg_field *field = &row.fields.items[i];
            fg_table_column *column = &layout->columns.items[i];
            if (!field->heading || field->cell.is_unknown || field->cell.type >= FG_CELL_STACK ||
                (field->cell.hides_zero && !field->cell.value))
                continue;
            text.count = 0;
            fg_columns_append_cell(layout, &document->style, field->cell,
                                   field->cell.type == FG_CELL_NAME ? 80 : FG_WIDEST, &text);
            size_t heading = document->is_compact ? 0 : fg_text_width_columns(field->heading);
            size_t natural = FG_MAX(fg_text_width_columns(text.items), heading);
            fg_need need = column->natural ? FG_MIN(column->need, field->need) : field->need;
            *column =
                (fg_table_column){field->cell.type, need, FG_MAX(column->natural, natural), 0};
        }
    }
    FG_RELEASE(&text);
    fg_row_release(&row);
}

static size_t table_width_at(const fg_columns *layout, size_t step)
{
    size_t width = 0;
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].natural)
            width += FG_COLUMN_GAP + width_at(&layout->columns.items[i], step);
    return width;
}

static void choose_columns(fg_columns *layout, size_t width)
{
    size_t used = 0;
    for (unsigned need = FG_ESSENTIAL; need <= FG_SPARE; need++) {
        for (size_t i = 0; i < layout->columns.count; i++) {
            fg_table_column *column = &layout->columns.items[i];
            size_t wanted = used + FG_COLUMN_GAP + width_at(column, READABLE_STEP);
            if (column->need != need || !column->natural)
                continue;
            if (need == FG_ESSENTIAL || wanted <= width)
                used = wanted;
            else
                column->natural = 0;
        }
    }
}

static void share_room(fg_columns *layout, size_t width)
{
    size_t used = table_width_at(layout, 0);
    for (size_t i = 0; i < layout->columns.count; i++)
        layout->columns.items[i].width = width_at(&layout->columns.items[i], 0);
    for (size_t step = 1; step < WIDTH_STEPS; step++) {
        for (size_t i = 0; i < layout->columns.count && used < width; i++) {
            // A row's line is worth more than the last letters of its function's name.
            size_t turn = step == READABLE_STEP ? layout->columns.count - 1 - i : i;
            fg_table_column *column = &layout->columns.items[turn];
            size_t extra = FG_MIN(width_at(column, step) - column->width, width - used);
            column->width += extra;
            used += extra;
        }
    }
}

fg_columns fg_columns_create(const fg_document *document, const fg_table *table)
{
    fg_columns layout = {0};
    size_t room = document->style.format == FG_AS_MARKDOWN ? FG_WIDEST : document->style.width;
    size_t width = document->style.full_names ? SIZE_MAX : room;
    measure(&layout, document, table);
    choose_columns(&layout, width);
    share_room(&layout, width);
    return layout;
}

bool fg_columns_shows(const fg_document *document, const fg_table *table, const char *key)
{
    if (!fg_document_is_for_people(document))
        return false;
    fg_columns layout = fg_columns_create(document, table);
    fg_row row = {0};
    fg_table_fill(table, 0, &row);
    bool is_shown = false;
    for (size_t i = 0; i < layout.columns.count; i++)
        if (row.fields.items[i].key && fg_text_equal(row.fields.items[i].key, key))
            is_shown = layout.columns.items[i].width;
    fg_row_release(&row);
    fg_columns_release(&layout);
    return is_shown;
}

void fg_columns_release(fg_columns *layout)
{
    FG_RELEASE(&layout->columns);
    FG_RELEASE(&layout->full_names);
    fg_strings_release(&layout->short_names);
}
