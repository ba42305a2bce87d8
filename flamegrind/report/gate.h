// `flamegrind check`: holds a diff to its limits, and names what is responsible for a regression.
#ifndef FG_REPORT_GATE_H
#define FG_REPORT_GATE_H

#include "query/limit.h"
#include "report/changes.h"

typedef struct {
    const fg_limit *limit;
    const fg_metric *metric; // of the diff's profile
    bool *scope;             // by context; the caller releases it
    uint64_t before, after, allowance;
    uint8_t sides; // on which the limit's function is found
    bool is_exceeded;
} fg_verdict;

// Fails if the limit cannot apply, as when it matches no function.
bool fg_gate_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                   fg_verdict *verdict, fg_messages *messages);

typedef struct {
    const char *names[FG_SIDES]; // of the files
    const fg_verdict *verdicts;
    size_t count;
    size_t top; // for each limit; 0 for all, or FG_USUAL_TOP
} fg_gate_results;

size_t fg_gate_count_exceeded(const fg_gate_results *results);
void fg_gate_write(fg_document *document, const fg_diff *diff, const fg_gate_results *results);

#endif
