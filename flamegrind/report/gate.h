// `flamegrind check`: the verdicts on its limits, and what is responsible for a regression.
#ifndef FG_REPORT_GATE_H
#define FG_REPORT_GATE_H

#include "query/verdict.h"
#include "report/changes.h"

typedef struct {
    const char *names[FG_SIDES]; // of the files; the first is NULL if there is no baseline
    const fg_verdict *verdicts;
    size_t count;
    size_t top; // for each limit; 0 for all, or FG_USUAL_TOP
} fg_gate_results;

void fg_gate_write(fg_document *document, const fg_diff *diff, const fg_gate_results *results);

#endif
