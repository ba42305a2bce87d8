// A profile in memory: what the tool writes, what the readers return and what every view draws.
// docs/profile-format.md describes each part.
#ifndef FG_PROFILE_PROFILE_H
#define FG_PROFILE_PROFILE_H

#include "profile/column.h"
#include "profile/details.h"
#include "profile/metrics.h"
#include "profile/tree.h"

typedef struct {
    fg_string_id name, unit, description;
    unsigned flags;
    unsigned decimals; // stored values are 10^decimals times the true ones
    fg_column self;    // by context; the sum fits in 64 bits
    fg_column by_line; // by row of `lines`; empty if the metric is not kept by line
} fg_metric;

// A source line as part of one function, which is the inlined one where there is one.
typedef struct {
    fg_function_id function;
    fg_location_id location;
} fg_line;

enum { FG_STRETCH_INSTRUCTIONS = 12 };

// Instructions that follow one another in a function, the first at `offset` in its object. One with
// no instructions stands for what ran on behalf of the call at `offset`, such as a PLT entry.
typedef struct {
    uint64_t offset;
    fg_function_id function;
    uint8_t lengths[FG_STRETCH_INSTRUCTIONS]; // in bytes; 0 after the last
} fg_stretch;

// What each instruction of a stretch cost. It says where a part of a context's own value arose,
// and is no cost besides.
typedef struct {
    uint64_t amount;
    uint32_t stretch;      // a row of `stretches`
    fg_context_id context; // 0: all that are not told apart
    fg_string_id metric;   // its name
} fg_stretch_cost;

// How often a conditional jump fell through. One that never did has none.
typedef struct {
    uint64_t offset, falls;
    fg_function_id function;
} fg_jump;

typedef struct {
    fg_string_id key, value;
} fg_fact;

typedef struct {
    fg_context_id context;
    uint64_t bytes;
} fg_holding;

// The heap at one moment. The holdings are the largest stacks, so they can sum to less than `live`.
typedef struct {
    uint64_t instructions, live;
    bool is_peak;
    size_t first_holding, holding_count;
} fg_heap_point;

// From `start` on the process's clock to the next step's, a thread ran `instructions` in a context,
// and in calls from it that were too short to keep. Other threads ran for the rest. A lane is one
// thread's steps, and its last only says where it ends.
typedef struct {
    uint64_t start, instructions;
    fg_context_id context; // 0: nothing to show
    fg_string_id thread;   // its name in the first step of a lane, and otherwise 0
} fg_chart_step;

#define FG_FACT_CHART_SHORTEST "chart-shortest-call"

typedef struct {
    fg_symbols *symbols; // borrowed, so profiles that share it can compare ids; holds all strings
    FG_ARRAY(fg_fact) facts;
    FG_ARRAY(fg_string_id) warnings; // every view shows them
    FG_ARRAY(fg_metric) metrics;
    fg_tree tree;
    FG_ARRAY(fg_line) lines;
    fg_map line_rows;
    FG_ARRAY(fg_heap_point) timeline;
    FG_ARRAY(fg_holding) holdings;
    fg_details details;
    FG_ARRAY(fg_chart_step) chart;
    FG_ARRAY(fg_stretch) stretches; // like addresses, these three are only read when asked for
    FG_ARRAY(fg_stretch_cost) stretch_costs;
    FG_ARRAY(fg_jump) jumps;
} fg_profile;

// How many instructions a stretch's costs are to be multiplied by.
static inline size_t fg_stretch_weight(const fg_stretch *stretch)
{
    size_t count = 1;
    while (count < FG_STRETCH_INSTRUCTIONS && stretch->lengths[count])
        count++;
    return count;
}

void fg_profile_init(fg_profile *profile, fg_symbols *symbols);
void fg_profile_release(fg_profile *profile);

// The value of a fact such as "command", as raw bytes, or NULL.
const char *fg_profile_fact(const fg_profile *profile, const char *key);
void fg_profile_set_fact(fg_profile *profile, const char *key, const char *value);

// The same for a fact that is a whole number. One that is missing is `otherwise`.
uint64_t fg_profile_number_fact(const fg_profile *profile, const char *key, uint64_t otherwise);
void fg_profile_set_number_fact(fg_profile *profile, const char *key, uint64_t value);

// Adds a warning, unless the profile has it already.
void fg_profile_warn(fg_profile *profile, const char *warning);

// A warning without the share that it may start with, which differs from one process to the next.
const char *fg_profile_warning_gist(const char *warning);

// The metric of that name, or NULL. Adding a metric moves them all.
fg_metric *fg_profile_metric(const fg_profile *profile, const char *name);
fg_metric *fg_profile_add_metric(fg_profile *profile, const fg_metric_definition *definition);

// The row of `lines`, which is added if there is none.
size_t fg_profile_line(fg_profile *profile, fg_line line);

// A new array with each context's own value plus its descendants'. Row 0 is the metric's total.
uint64_t *fg_profile_totals(const fg_profile *profile, const fg_metric *metric);

#endif
