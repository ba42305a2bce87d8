// A branch predictor: two-bit counters for conditional branches, and the last target for indirect
// ones. A branch is known by its address, without the bits that all instructions have clear.
// All zeros is a predictor that has seen nothing.
#ifndef FG_TRACK_PREDICTOR_H
#define FG_TRACK_PREDICTOR_H

#include "base/host.h"

enum { FG_PREDICTOR_ROWS = 128, FG_PREDICTOR_HISTORIES = 128, FG_PREDICTOR_TARGETS = 512 };

// A counter is its guess, 1 for taken, plus this if it would take only one miss to change it.
// One that equals the outcome has nothing to learn, so callers may leave out its training.
enum { FG_PREDICTOR_UNSURE = 2 };

typedef struct {
    uintptr_t history; // the latest outcomes, the last in bit 0
    uint8_t counters[FG_PREDICTOR_ROWS][FG_PREDICTOR_HISTORIES];
    uintptr_t targets[FG_PREDICTOR_TARGETS];
} fg_predictor;

// A conditional branch's counters, by history.
static inline uint8_t *fg_predictor_row(fg_predictor *predictor, uintptr_t branch)
{
    return predictor->counters[branch % FG_PREDICTOR_ROWS];
}

// An indirect branch's guess, which is to be replaced when it is wrong.
static inline uintptr_t *fg_predictor_target(fg_predictor *predictor, uintptr_t branch)
{
    return &predictor->targets[branch % FG_PREDICTOR_TARGETS];
}

// Teaches a counter an outcome. Returns whether its guess was wrong.
static inline bool fg_predictor_train(uint8_t *counter, bool is_taken)
{
    static const uint8_t next[][2] = {
        {0, FG_PREDICTOR_UNSURE},
        {1 + FG_PREDICTOR_UNSURE, 1},
        {0, 1 + FG_PREDICTOR_UNSURE},
        {FG_PREDICTOR_UNSURE, 1},
    };
    bool is_wrong = (*counter & 1) != is_taken;
    *counter = next[*counter][is_taken];
    return is_wrong;
}

#endif
