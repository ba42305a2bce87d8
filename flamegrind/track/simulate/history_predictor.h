// The time model's branch predictor: a counter for each branch, overruled by the longest of three
// histories that has been seen before at that branch. A wrong guess makes an entry for the next
// longer history, so a loop of 20 turns ends up in the table that remembers 24 outcomes.
#ifndef FG_TRACK_HISTORY_PREDICTOR_H
#define FG_TRACK_HISTORY_PREDICTOR_H

#include "base/host.h"

enum { FG_HISTORY_TABLES = 3, FG_HISTORY_INDEX_BITS = 12 };
enum { FG_HISTORY_ENTRIES = 1 << FG_HISTORY_INDEX_BITS };

typedef struct {
    uint16_t tag;
    int8_t counter; // from -2 to 1; taken unless it is negative
} fg_history_entry;

// All zeros has seen nothing.
typedef struct {
    uint64_t history; // the latest outcome is bit 0
    int8_t counters[FG_HISTORY_ENTRIES];
    fg_history_entry tagged[FG_HISTORY_TABLES][FG_HISTORY_ENTRIES];
    uintptr_t last_targets[FG_HISTORY_ENTRIES], targets[FG_HISTORY_ENTRIES];
} fg_history_predictor;

static inline uint64_t fg_history_hash(uint64_t history, unsigned length, uintptr_t branch)
{
    uint64_t recent = history & UINT64_MAX >> (64 - length);
    return (recent ^ recent >> 32 ^ (uint64_t)branch << 24) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline size_t fg_history_index(uint64_t hash)
{
    return (size_t)(hash >> (64 - FG_HISTORY_INDEX_BITS));
}

// Learns a conditional branch's outcome, and returns whether it was guessed wrong.
static inline bool fg_history_misses(fg_history_predictor *self, uintptr_t branch, bool is_taken)
{
    static const unsigned lengths[FG_HISTORY_TABLES] = {8, 24, 64};
    int8_t *counter = &self->counters[fg_history_index(fg_history_hash(0, 1, branch))];
    fg_history_entry *longer = NULL;
    uint16_t longer_tag = 0;
#pragma GCC unroll 3
    for (int table = FG_HISTORY_TABLES - 1; table >= 0; table--) {
        uint64_t hash = fg_history_hash(self->history, lengths[table], branch);
        fg_history_entry *entry = &self->tagged[table][fg_history_index(hash)];
        uint16_t tag = (uint16_t)(hash >> 36);
        if (entry->tag == tag) {
            counter = &entry->counter;
            break;
        }
        longer = entry;
        longer_tag = tag;
    }
    bool is_wrong = (*counter >= 0) != is_taken;
    int moved = *counter + 2 * is_taken - 1;
    *counter = (int8_t)FG_MAX(FG_MIN(moved, 1), -2);
    if (is_wrong && longer)
        *longer = (fg_history_entry){longer_tag, (int8_t)(is_taken - 1)};
    self->history = self->history << 1 | is_taken;
    return is_wrong;
}

// The same for an indirect branch. It is right if it goes where it last went after this history
// or, for a history that is new, where it last went at all.
static inline bool fg_history_misses_target(fg_history_predictor *self, uintptr_t branch,
                                            uintptr_t target)
{
    uintptr_t *last = &self->last_targets[fg_history_index(fg_history_hash(0, 1, branch))];
    uintptr_t *known = &self->targets[fg_history_index(fg_history_hash(self->history, 24, branch))];
    bool is_wrong = (*known ? *known : *last) != target;
    if (*known || is_wrong)
        *known = *known == target || *last != target ? target : 0;
    *last = target;
    self->history = self->history << 3 ^ fg_history_hash(0, 1, target) >> 61;
    return is_wrong;
}

#endif
