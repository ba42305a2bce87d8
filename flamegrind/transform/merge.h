// Sums profiles one at a time, in memory that follows the merged tree.
#ifndef FG_TRANSFORM_MERGE_H
#define FG_TRANSFORM_MERGE_H

#include "base/hosted/messages.h"
#include "profile/stretches.h"

#define FG_SUM_OF_PEAKS                                                                            \
    "The sum of each process's own peak: an upper bound, since the peaks need not coincide"

typedef struct {
    uint64_t total;
    size_t parts; // how many had the metric
} fg_merged_metric;

typedef struct {
    fg_profile profile;
    FG_ARRAY(fg_merged_metric) metrics;
    fg_stretch_index stretches;
    fg_map types, fields; // the details that it has, by context and name
    size_t parts;
    uint64_t processes; // a part that is itself merged has several
} fg_merge;

void fg_merge_init(fg_merge *merge, fg_symbols *symbols);
void fg_merge_release(fg_merge *merge);

// Adds a profile that has the same symbols, under the frame [ROOT] unless `root` is NULL. Messages
// call it `name`. It fails if a unit differs or a sum passes 64 bits.
bool fg_merge_add(fg_merge *merge, const fg_profile *part, const char *name, const char *root,
                  fg_messages *messages);

// Records in the profile what its sums mean. A sum of several parts has no timeline.
void fg_merge_finish(fg_merge *merge);

#endif
