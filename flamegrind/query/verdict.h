// Holds a diff to a limit.
#ifndef FG_QUERY_VERDICT_H
#define FG_QUERY_VERDICT_H

#include "query/causes.h"
#include "query/each.h"
#include "query/limit.h"

typedef struct {
    const fg_limit *limit;
    const fg_metric *metric; // of the diff's profile
    const fg_groups *rows;   // of --each, or NULL
    uint32_t row;
    // For --max and --no-new, `before` is 0 and `after` is all that counts against them.
    uint64_t before, after, allowance;
    uint8_t sides;   // on which the row is found, or without rows the limit's function
    bool is_skipped; // the row is gone, or has no baseline to grow from
    bool is_exceeded;
} fg_verdict;

typedef FG_ARRAY(fg_verdict) fg_verdicts;

// Adds one verdict, or with `rows` one for each. Fails if the limit cannot apply, as when it
// matches no function.
bool fg_verdict_judge(const fg_diff *diff, const fg_limit *limit, const fg_metric *metric,
                      const fg_groups *rows, fg_verdicts *verdicts, fg_messages *messages);

// What answers for an exceeded limit.
fg_causes fg_verdict_causes(const fg_changes *changes, const fg_verdict *verdict);

size_t fg_verdict_count_exceeded(const fg_verdict *verdicts, size_t count);

#endif
