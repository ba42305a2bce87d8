// Keeps costs by address, for the lines and inlined frames that a profile gets when it is named.
//
// Generated code counts instructions only for the running function, and besides how often each
// segment ran. Say that a segment has five instructions, of which naming will find the last two to
// be inlined from g, and that it ran 100 times in main;f. Then main;f has 500 already, and the pair
// of that context and that segment has 100 runs, which let naming move 200 to main;f;g.
//
// Most segments have no inlined code, and one count of their runs in all contexts gives their
// lines.
#ifndef FG_TRACK_COSTS_H
#define FG_TRACK_COSTS_H

#include "profile/profile.h"
#include "track/stack/contexts.h"

enum {
    FG_PLACE_BY_STACK = 1 << 0, // it is or may be inlined, so each context's runs are kept apart
    FG_PLACE_SPARE = 1 << 1,    // that only helps if the profile is named later
    FG_PLACE_SELECTED = 1 << 2, // it is inlined from a function that --collect-in names
};

// One instruction. All zeros: it is in no object, and its address is not kept.
typedef struct {
    uint64_t offset;
    fg_function_id function;
    uint16_t length; // 0 for what runs on its behalf
    uint16_t traits;
} fg_place;

// In place of a metric: the instruction is a conditional jump, and fell through.
enum { FG_SHARE_OF_FALLS = FG_KNOWN_METRICS };

// What one run of a segment adds to one metric, for each instruction of a stretch.
typedef struct {
    fg_stretch stretch;
    uint16_t metric, traits;
    uint32_t amount;
} fg_share;

typedef FG_ARRAY(fg_share) fg_shares;

// A straight run of code, known only by its shares. It so outlives its translations.
typedef uint32_t fg_segment_id;

typedef struct {
    fg_context_id context;
    fg_segment_id segment;
    uint64_t runs;
} fg_context_runs;

typedef struct {
    fg_contexts *contexts;
    fg_strings segments;       // each the bytes of its shares
    FG_ARRAY(uint8_t) traits;  // by segment: those of all its shares
    FG_ARRAY(uint64_t *) runs; // chunks of counters, by segment
    FG_ARRAY(fg_context_runs) pairs;
    fg_index pair_ids;                   // rows of `pairs`, plus 1
    uint32_t max_pairs, max_spare_pairs; // past these, runs are counted by segment alone
    uint32_t spare_pairs;
    fg_column by_node[FG_KNOWN_METRICS]; // for those that are FG_STORED_IN_COLUMN
} fg_costs;

void fg_costs_init(fg_costs *costs, fg_contexts *contexts);
void fg_costs_release(fg_costs *costs);

// Adds an instruction's amount to the shares of a segment that is being made.
void fg_costs_extend(fg_shares *shares, fg_place place, unsigned metric, unsigned amount);

fg_segment_id fg_costs_segment(fg_costs *costs, const fg_shares *shares);

// The segment whose runs are one instruction's events of a metric, or 0 if it has no address.
fg_segment_id fg_costs_event(fg_costs *costs, fg_place place, fg_known_metric metric);

// Whether any of a segment counts while `owner` runs it.
bool fg_costs_collects(const fg_costs *costs, const fg_node *owner, fg_segment_id segment);

static inline size_t fg_costs_share_count(const fg_costs *costs, fg_segment_id segment)
{
    return fg_strings_get(&costs->segments, segment).length / sizeof(fg_share);
}

fg_share fg_costs_share(const fg_costs *costs, fg_segment_id segment, size_t index);

// Adds to a metric of `owner`, for one instruction.
void fg_costs_add(fg_costs *costs, fg_node *owner, fg_place place, fg_known_metric metric,
                  uint64_t amount);

// Counts runs of a segment, whose amounts `owner` has been given already.
void fg_costs_add_runs(fg_costs *costs, fg_node *owner, fg_segment_id segment, uint64_t runs);

// Takes back the last instruction of a segment's run, which must have been handed over. The run is
// then one of the segment without that instruction.
void fg_costs_take_back(fg_costs *costs, fg_node *owner, fg_segment_id segment);

// A counter that never moves, for the runs of a segment whose contexts need not be told apart.
uint64_t *fg_costs_run_counter(fg_costs *costs, fg_segment_id segment);

static inline bool fg_costs_has_spare_room(const fg_costs *costs)
{
    return costs->spare_pairs < costs->max_spare_pairs;
}

void fg_costs_zero(fg_costs *costs);

#endif
