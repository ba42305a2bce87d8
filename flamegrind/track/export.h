// Turns what has been recorded into a profile. Recording can go on afterwards.
#ifndef FG_TRACK_EXPORT_H
#define FG_TRACK_EXPORT_H

#include "track/tracker.h"

// Values that are worked out just before the export.
typedef struct {
    fg_column by_site[FG_KNOWN_METRICS]; // by metric, and then by heap site
    fg_details details; // with the tracker's contexts, which must have allocated, and its strings
    FG_ARRAY(fg_context_runs) runs; // whose amounts their contexts have been given already
    struct fg_chart *chart;         // or NULL
} fg_export_extras;

// Fills an empty profile that shares the tracker's symbols.
void fg_export_profile(fg_tracker *tracker, fg_metric_set metrics, const fg_export_extras *extras,
                       fg_profile *profile);

#endif
