// The tables on what the bytes are, and on whether they are used.
#ifndef FG_REPORT_BYTES_H
#define FG_REPORT_BYTES_H

#include "report/places.h"

// Ranks the types by a metric of the heap.
void fg_bytes_write_types(fg_document *document, const fg_metric *metric, size_t top);

// Waste and accesses by offset, if the profile was recorded with --heap-use=yes.
void fg_bytes_write_use(fg_document *document, fg_places *places, const fg_groups *spots,
                        size_t top);

#endif
