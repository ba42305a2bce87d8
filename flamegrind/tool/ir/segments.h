// Counts the runs of each segment: a stretch of a block that has no exit before its end.
#ifndef FG_TOOL_SEGMENTS_H
#define FG_TOOL_SEGMENTS_H

#include "tool/hooks.h"
#include "track/costs/costs.h"

// Adds to the segment that is being translated. The metric is one that nodes count.
void fg_segments_add(fg_place place, fg_known_metric metric, unsigned amount);

// A segment, and how it is to be counted. All zeros: there is nothing to count but its length.
typedef struct {
    fg_segment_id id;
    uint32_t needs_context;
} fg_segment_counting;

// Takes over the counting of the segment's runs, but not of its totals, from fg_segments_end.
fg_segment_counting fg_segments_take(void);

// Counts runs of a segment that was taken over.
void fg_segments_count(fg_segment_counting counting, const fg_node *context, uint64_t runs);

// Emits the code that counts it, and starts the next. Returns the clock, or NULL if it stood still.
IRExpr *fg_segments_end(IRSB *ir);

// Between segments: emits what counts one event that adds to no total, if `guard` holds or is NULL.
void fg_segments_count_alone(IRSB *ir, fg_place place, unsigned metric, IRExpr *guard);

// The last segment with instructions that fg_segments_end counted, or 0 if they have no address.
fg_segment_id fg_segments_latest(void);

// Makes later translations count every line by context, so that collection can leave some out.
// Returns false if they did already.
bool fg_segments_count_by_context(void);

// Until collection first starts, no segment needs a counter. It returns the same.
bool fg_segments_set_idle(bool is_wanted);

extern const fg_hooks fg_segments_hooks;

#endif
