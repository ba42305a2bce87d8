// How each group allocates: how often, how large, and for how long.
#ifndef FG_REPORT_CHURN_H
#define FG_REPORT_CHURN_H

#include "query/groups.h"
#include "report/document.h"

// Self values by known metric and then by group; NULL for a metric that is not there.
typedef struct {
    uint64_t *values[FG_KNOWN_METRICS];
} fg_churn;

fg_churn fg_churn_measure(const fg_groups *groups);
void fg_churn_release(fg_churn *churn);

// Adds the figures for programs and, if `for_people`, as columns with a histogram of the sizes.
void fg_churn_add_columns(const fg_churn *churn, const fg_style *style, uint32_t group,
                          bool for_people, fg_row *row);

// Adds them for people as a sentence.
void fg_churn_add_remark(const fg_churn *churn, uint32_t group, fg_row *row);

#endif
