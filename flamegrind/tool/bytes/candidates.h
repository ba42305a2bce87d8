// Gathers what is found in falsely shared lines, and decides which of it is worth reporting.
//
// A line's weight is how often it could pass from one thread to the other. A heavy line is a
// finding by itself. Light ones are added up for each variable or allocating stack, and thread: two
// threads that fill alternate elements of an array only write each line a few times. What stays
// light is the likes of lazy binding and the C library's records of threads.
#ifndef FG_TOOL_CANDIDATES_H
#define FG_TOOL_CANDIDATES_H

#include "tool/bytes/line_uses.h"
#include "track/export.h"

typedef uint32_t fg_candidate_id; // 0 is none

// Those of a line's `bytes` that are in the same variable or block as the first of them.
uint64_t fg_candidates_same_owner(Addr line, uint64_t bytes);

// The finding that a thread's use of some bytes in a line belongs to. What is added to it lasts if
// the memory is being freed, and otherwise until it is handed over.
fg_candidate_id fg_candidates_find(Addr line, uint64_t bytes, uint32_t thread, uint64_t weight);

void fg_candidates_add_weight(fg_candidate_id id, fg_candidate_id rival, uint64_t weight,
                              bool lasts);
void fg_candidates_add_accesses(fg_candidate_id id, fg_line_user user, uint64_t count, bool lasts);

void fg_candidates_hand_over(fg_export_extras *extras);
void fg_candidates_reset(void);

#endif
