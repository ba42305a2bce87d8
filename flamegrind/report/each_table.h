// The tables of `report --each` and `diff --each`. `top` keeps the largest rows or changes; with 0
// or FG_USUAL_TOP all rows are written, by name.
#ifndef FG_REPORT_EACH_TABLE_H
#define FG_REPORT_EACH_TABLE_H

#include "query/each.h"
#include "report/document.h"

void fg_each_table_write(fg_document *document, const fg_groups *rows, const fg_metric *metric,
                         size_t top);
void fg_each_table_compare(fg_document *document, const fg_diff *diff, const fg_groups *rows,
                           const fg_metric *metric, size_t top);

#endif
