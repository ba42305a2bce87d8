// Holds a diff to a limit.
#ifndef FG_QUERY_VERDICT_H
#define FG_QUERY_VERDICT_H

#include "query/diff.h"
#include "query/limit.h"

typedef struct {
    const fg_limit *limit;
    const fg_metric *metric; // of the diff's profile
    bool *scope;             // by context; the caller releases it
    uint64_t before, after, allowance;
    uint8_t sides; // on which the limit's function is found
    bool is_exceeded;
} fg_verdict;

// Fails if the limit cannot apply, as when it matches no function.
bool fg_verdict_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                      fg_verdict *verdict, fg_messages *messages);

size_t fg_verdict_count_exceeded(const fg_verdict *verdicts, size_t count);

#endif
