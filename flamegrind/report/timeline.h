// The live heap over time, as a small chart and a table of the hot spots that hold most.
#ifndef FG_REPORT_TIMELINE_H
#define FG_REPORT_TIMELINE_H

#include "query/groups.h"
#include "report/document.h"

// Writes nothing if the profile has no timeline. `spots` are its groups by hot spot.
void fg_timeline_write(fg_document *document, const fg_groups *spots, size_t top);

#endif
