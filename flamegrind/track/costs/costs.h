// Gives costs to inlined frames and source lines. Generated code only counts instructions for the
// running function, and how often each straight run of code ran; the rest is derived here.
#ifndef FG_TRACK_COSTS_H
#define FG_TRACK_COSTS_H

#include "profile/profile.h"
#include "track/stack/contexts.h"

// A chain of inlined calls inside one function. Scope 0 is the function itself.
typedef fg_context_id fg_scope_id;

// Where an instruction is in the source. All zeros: not known.
typedef struct {
    fg_scope_id scope;
    fg_function_id function; // the innermost one
    fg_location_id location;
} fg_place;

// What one run of a segment adds to one metric at one place. The metric is one that nodes count.
typedef struct {
    fg_place place;
    uint16_t metric, amount;
} fg_share;

// A straight run of code, known only by its shares. It so outlives its translations, and equal
// code has one segment.
typedef uint32_t fg_segment_id;

typedef struct {
    fg_contexts *contexts;
    fg_tree scopes;
    fg_strings segments;         // each the bytes of its shares
    FG_ARRAY(uint64_t *) runs;   // chunks of counters, by segment
    FG_ARRAY(fg_line) lines;     // by row
    fg_map line_rows;            // row + 1, by function and location
    fg_column by_line[FG_ALLOC]; // by metric, then row
    fg_column by_node[FG_ALLOC]; // by metric, then context; for those that nodes do not count
} fg_costs;

void fg_costs_init(fg_costs *costs, fg_contexts *contexts);
void fg_costs_release(fg_costs *costs);

// The scope of `function`, inlined into `outer` at `call_site`.
fg_scope_id fg_costs_scope(fg_costs *costs, fg_scope_id outer, fg_function_id function,
                           fg_location_id call_site);

// The context of the inlined frames `scope` on top of `owner`.
fg_node *fg_costs_enter(fg_costs *costs, fg_node *owner, fg_scope_id scope);

fg_segment_id fg_costs_segment(fg_costs *costs, const fg_share *shares, size_t count);

// Adds to a metric, in the inlined frame on top of `owner` and in the line.
void fg_costs_add(fg_costs *costs, fg_node *owner, fg_place place, fg_known_metric metric,
                  uint64_t amount);

// The same for every share of a segment, whose amounts `owner` has been given already.
void fg_costs_add_runs(fg_costs *costs, fg_node *owner, fg_segment_id segment, uint64_t runs);

// A counter that never moves, for the runs of a segment that matter only to its lines.
uint64_t *fg_costs_run_counter(fg_costs *costs, fg_segment_id segment);

// Empties those counters into the lines.
void fg_costs_flush(fg_costs *costs);

void fg_costs_zero(fg_costs *costs);

#endif
