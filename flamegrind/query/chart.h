// A profile's chart as calls with a start and an end, for the formats that want those.
#ifndef FG_QUERY_CHART_H
#define FG_QUERY_CHART_H

#include "profile/profile.h"

#define FG_NO_CHART "its stacks have no order in time: record it with --chart=yes"
#define FG_CHART_IS_OF_CPU "a profile's chart counts instructions: give --metric=cpu"

// The step after the last of the lane that starts at `first`.
size_t fg_chart_lane_end(const fg_profile *profile, size_t first);

// The least number of instructions in a call that is sure to be in the chart.
uint64_t fg_chart_shortest(const fg_profile *profile);

typedef struct {
    uint64_t clock;
    uint64_t own; // the instructions of the lane so far
    fg_context_id context;
    bool is_start;
} fg_chart_event;

typedef FG_ARRAY(fg_chart_event) fg_chart_events;

// A new array of the starts and ends of a lane's frames, in order and properly nested.
fg_chart_events fg_chart_lane_events(const fg_profile *profile, size_t first);

// Makes the profile what folded text with the steps as its lines would load as, with `keeps_order`.
// Several threads follow one another, each under a frame with its name. `metric` gets their counts.
void fg_chart_put_in_timeline(fg_profile *profile, fg_metric *metric);

#endif
