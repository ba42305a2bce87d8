// `flamegrind report`: the totals, and where they come from.
#ifndef FG_REPORT_REPORT_H
#define FG_REPORT_REPORT_H

#include "report/ranking.h"

typedef struct {
    const char *name; // of the file
    const fg_metric *metric;
    bool is_one_table; // the one that `by` and `sort` choose, instead of a little of everything
    fg_grouping by;
    fg_sort sort;
    size_t top; // 0 for all, or FG_USUAL_TOP
    fg_source_search search;
} fg_report_options;

void fg_report_write(fg_document *document, const fg_report_options *options);

#endif
