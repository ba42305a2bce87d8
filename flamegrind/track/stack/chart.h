// Records in which order long calls ran, for each thread, in bounded memory.
//
// A call is kept if its thread ran at least `shortest` instructions in it. When too many have been
// kept, that length doubles and the shorter ones go. With a length of 100, in
//
//     main 0..1000    parse 10..600    next 20..50    next 60..400
//
// the first call of next is part of parse, and the steps are main at 0, parse at 10, next at 60,
// parse at 400 and main at 600.
#ifndef FG_TRACK_CHART_H
#define FG_TRACK_CHART_H

#include "profile/profile.h"
#include "track/stack/contexts.h"

typedef struct {
    uint64_t clock; // of the process
    uint64_t own;   // instructions that the thread had run
} fg_chart_moment;

typedef struct {
    fg_chart_moment start, end;
    fg_context_id context;
    uint32_t lane;
} fg_chart_call;

typedef FG_ARRAY(fg_chart_call) fg_chart_calls;

typedef struct {
    fg_chart_calls open; // from the outermost
    uint64_t own;
    fg_string_id name;
    uint32_t number; // lanes are shown in this order
} fg_chart_lane;

// Set the first three members, and zero the rest.
typedef struct fg_chart {
    const fg_contexts *contexts;
    size_t most_calls;
    uint64_t shortest;
    fg_chart_calls calls;            // that have ended, in that order
    FG_ARRAY(fg_chart_lane *) lanes; // of the threads that are alive
    fg_map names;                    // of the lanes that have ended, if they have calls
    uint32_t last_number;
    fg_chart_lane *running;
    uint64_t clock; // up to which it has been charged
    fg_ids path;
} fg_chart;

fg_chart_lane *fg_chart_add_lane(fg_chart *chart);

// Ends its calls and releases it.
void fg_chart_end_lane(fg_chart *chart, fg_chart_lane *lane, uint64_t clock);

// From `clock` on, that lane's thread runs in that context.
void fg_chart_move(fg_chart *chart, fg_chart_lane *lane, fg_context_id context, uint64_t clock);

// Forgets the past, as the clock goes back to 0. Open calls start afresh.
void fg_chart_zero(fg_chart *chart, uint64_t shortest);

// Gives the profile its steps, with the tracker's contexts. Open calls end at `clock`.
void fg_chart_export(fg_chart *chart, uint64_t clock, fg_profile *profile);

#endif
