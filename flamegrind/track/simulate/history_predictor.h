// The time model's branch predictor: a counter for each branch, overruled by the longest of three
// histories that has been seen before at that branch. A wrong guess makes an entry for the next
// longer history, so a loop of 20 turns ends up in the table that remembers 24 outcomes.
// A branch that has only ever gone one way is taken to go on doing so, and takes up no entry.
#ifndef FG_TRACK_HISTORY_PREDICTOR_H
#define FG_TRACK_HISTORY_PREDICTOR_H

#include "base/host.h"

enum { FG_HISTORY_TABLES = 3, FG_HISTORY_INDEX_BITS = 12, FG_HISTORY_BOTH_WAYS = 3 };
enum { FG_HISTORY_ENTRIES = 1 << FG_HISTORY_INDEX_BITS };

typedef struct {
    uint16_t tag;
    int8_t counter; // from -2 to 1; taken unless it is negative
} fg_history_entry;

// All zeros has seen nothing.
typedef struct {
    uint64_t history;                     // the latest outcome is bit 0
    uint8_t outcomes[FG_HISTORY_ENTRIES]; // bits: 1 has fallen through, 2 has been taken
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

static inline uint16_t fg_history_tag(uint64_t hash)
{
    return (uint16_t)(hash >> 36);
}

// A branch's place in the tables that know no history.
static inline uint16_t fg_history_row(uintptr_t branch)
{
    return (uint16_t)fg_history_index(fg_history_hash(0, 1, branch));
}

// Learns a conditional branch's outcome, and returns whether it was guessed wrong.
static inline bool fg_history_misses(fg_history_predictor *self, uintptr_t branch, size_t row,
                                     bool is_taken)
{
    static const unsigned lengths[FG_HISTORY_TABLES] = {8, 24, 64};
    uint64_t history = self->history;
    self->history = history << 1 | is_taken;
    int8_t *counter = &self->counters[row];
    if (self->outcomes[row] != FG_HISTORY_BOTH_WAYS) {
        if (self->outcomes[row] == 1 + is_taken)
            return false;
        bool is_new = !self->outcomes[row];
        self->outcomes[row] |= 1 + is_taken;
        if (is_new) {
            *counter = is_taken ? 1 : -2;
            return !is_taken;
        }
    }
    int table = FG_HISTORY_TABLES;
#pragma GCC unroll 3
    for (; table; table--) {
        uint64_t hash = fg_history_hash(history, lengths[table - 1], branch);
        fg_history_entry *entry = &self->tagged[table - 1][fg_history_index(hash)];
        if (entry->tag == fg_history_tag(hash)) {
            counter = &entry->counter;
            break;
        }
    }
    if (*counter == (is_taken ? 1 : -2))
        return false;
    bool is_wrong = (*counter >= 0) != is_taken;
    *counter = (int8_t)(*counter + 2 * is_taken - 1);
    if (is_wrong && table < FG_HISTORY_TABLES) {
        uint64_t hash = fg_history_hash(history, lengths[table], branch);
        self->tagged[table][fg_history_index(hash)] =
            (fg_history_entry){fg_history_tag(hash), (int8_t)(is_taken - 1)};
    }
    return is_wrong;
}

// The same for an indirect branch. It is right if it goes where it last went after this history
// or, for a history that is new, where it last went at all.
static inline bool fg_history_misses_target(fg_history_predictor *self, uintptr_t branch,
                                            uintptr_t target)
{
    uintptr_t *last = &self->last_targets[fg_history_row(branch)];
    uintptr_t *known = &self->targets[fg_history_index(fg_history_hash(self->history, 24, branch))];
    bool is_wrong = (*known ? *known : *last) != target;
    if (*known || is_wrong)
        *known = *known == target || *last != target ? target : 0;
    *last = target;
    self->history = self->history << 3 ^ fg_history_hash(0, 1, target) >> 61;
    return is_wrong;
}

#endif
