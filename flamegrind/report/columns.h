// Fits a table's columns to the width of a terminal.
#ifndef FG_REPORT_COLUMNS_H
#define FG_REPORT_COLUMNS_H

#include "report/document.h"

enum { FG_COLUMN_GAP = 2 }; // before every column

typedef struct {
    fg_cell_type type;
    fg_need need;
    size_t natural; // the width at which nothing is cut
    size_t width;   // 0 if the column is left out
} fg_table_column;

typedef struct {
    FG_ARRAY(fg_table_column) columns; // by field
    fg_strings short_names;
    FG_ARRAY(const char *) full_names; // by short name: NULL if it stands for several
} fg_columns;

fg_columns fg_columns_create(const fg_document *document, const fg_table *table);
void fg_columns_release(fg_columns *layout);

// Whether people see the column with that key: it has something to say, and there is room for it.
bool fg_columns_shows(const fg_document *document, const fg_table *table, const char *key);

// Appends a cell that is not a stack, in at most `columns` unless it is a number.
void fg_columns_append_cell(fg_columns *layout, const fg_style *style, fg_cell cell, size_t columns,
                            fg_chars *out);

#endif
