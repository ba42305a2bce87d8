// Simulated caches and branch prediction.
#ifndef FG_TOOL_SIMULATE_H
#define FG_TOOL_SIMULATE_H

#include "tool/options.h"
#include "track/export.h"

extern const fg_option fg_simulate_options[];

// Once the tracker exists.
void fg_simulate_init(void);

// The metrics that the options ask for.
fg_metric_set fg_simulate_metrics(void);

// Called before statement `index` of `in` is copied to `out`, and with the count of statements for
// the block's final jump. `place` is the instruction's. A segment ends after this, not before.
void fg_simulate_statement(IRSB *out, const IRSB *in, Int index, fg_place place);

// The instruction ran, in a segment that a fault then cut short.
void fg_simulate_make_up(fg_node *context, fg_place place, Addr instruction);

// Hands the events counted so far to the tracker.
void fg_simulate_flush(void);

// Forgets them instead. The caches and the predictor stay warm.
void fg_simulate_discard(void);

// Completes an exported profile.
void fg_simulate_finish(fg_profile *profile);

#endif
