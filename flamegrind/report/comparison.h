// `flamegrind diff` as tables: the totals, the causes, and every function's change.
#ifndef FG_REPORT_COMPARISON_H
#define FG_REPORT_COMPARISON_H

#include "report/changes.h"

typedef struct {
    const char *names[FG_SIDES]; // of the files
    const fg_metric *metric;     // of the diff's profile
    size_t top;                  // 0 for all, or FG_USUAL_TOP
} fg_comparison_options;

void fg_comparison_write(fg_document *document, const fg_diff *diff,
                         const fg_comparison_options *options);

#endif
