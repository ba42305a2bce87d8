// The tables of a report that rank functions, stacks, lines and so on by one metric.
#ifndef FG_REPORT_RANKING_H
#define FG_REPORT_RANKING_H

#include "query/groups.h"
#include "report/places.h"

typedef enum { FG_SORT_SELF, FG_SORT_TOTAL, FG_SORT_CALLS, FG_SORT_NATURAL } fg_sort;

typedef struct {
    const fg_metric *metric;
    fg_sort sort;
    size_t top;              // 0 for all
    const char *key, *title; // NULL for the usual ones
    uint64_t least;          // rows after the first need this much self cost
    bool is_brief;           // leave out rows that say little: wrappers, or those without self cost
} fg_ranking;

// Takes the result of fg_owner_build_for_lines.
#define FG_NO_LINES                                                                                \
    "no cost has a source line. Lines need a profile, not a folded file, of a program built %s"

bool fg_ranking_can_sort(fg_grouping by, fg_sort sort);

// `groups` must have been made with `by`.
void fg_ranking_write(fg_document *document, fg_places *places, fg_groups *groups, fg_grouping by,
                      fg_ranking ranking);

void fg_ranking_write_lines(fg_document *document, fg_places *places, fg_ranking ranking);

// Warns if filters took away some of the metric's costs by line.
void fg_ranking_warn_of_partial_lines(fg_document *document, const fg_metric *metric);

#endif
