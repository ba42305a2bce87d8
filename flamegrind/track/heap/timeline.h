// Live bytes against instructions, at a bounded number of points however long the run is.
#ifndef FG_TRACK_TIMELINE_H
#define FG_TRACK_TIMELINE_H

#include "track/heap/heap.h"

// Records the heap as it has been since its last change, and sets the time of the next point.
void fg_timeline_sample(fg_heap *heap, uint64_t now);

// Gives the profile the points, the peak and the present. `rows` turns contexts into its own.
void fg_timeline_export(const fg_heap *heap, uint64_t now, const fg_context_id *rows,
                        fg_profile *profile);

#endif
