// The part of a report on the heap: who allocates, churn, growth over time and leaks.
#ifndef FG_REPORT_HEAP_H
#define FG_REPORT_HEAP_H

#include "query/groups.h"
#include "report/places.h"

// `spots` are the profile's groups by hot spot. Those of the metric `shown` are not repeated.
void fg_heap_report(fg_document *document, fg_places *places, fg_groups *spots,
                    const fg_metric *shown, size_t top);

#endif
