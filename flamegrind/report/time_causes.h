// The table that says why hot spots are slow: the parts of their estimated time.
#ifndef FG_REPORT_TIME_CAUSES_H
#define FG_REPORT_TIME_CAUSES_H

#include "report/places.h"

// Writes nothing for a profile without the time model's metrics.
void fg_time_causes_write(fg_document *document, const fg_groups *spots, size_t top);

#endif
