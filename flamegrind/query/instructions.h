// What each instruction of a listing cost, and how often its jumps were taken.
#ifndef FG_QUERY_INSTRUCTIONS_H
#define FG_QUERY_INSTRUCTIONS_H

#include "profile/listing.h"

// A new array, by function: the metric's cost in its own code, with what is inlined into it.
uint64_t *fg_instructions_by_function(const fg_profile *profile, const fg_metric *metric);

// The arrays are by instruction.
typedef struct {
    uint64_t *own;
    uint64_t *stubs;   // of the PLT entries and the like that a call went through
    uint64_t total;    // of the function's own instructions
    uint64_t unlisted; // the part of that at addresses where the listing has no instruction
} fg_instruction_costs;

fg_instruction_costs fg_instructions_measure(const fg_profile *profile, const fg_listing *listing,
                                             const fg_metric *metric);
void fg_instructions_release(fg_instruction_costs *costs);

// The instruction at an offset, or the number of instructions if there is none.
size_t fg_instructions_find(const fg_listing *listing, uint64_t offset);

// A new array, by instruction: whether a jump of the listing leads to it.
bool *fg_instructions_targets(const fg_listing *listing);

#define FG_TAKEN_UNKNOWN UINT64_MAX

// A new array, by instruction: how often it jumped. `counts` says how often each ran.
uint64_t *fg_instructions_taken(const fg_profile *profile, const fg_listing *listing,
                                const uint64_t *counts);

#endif
