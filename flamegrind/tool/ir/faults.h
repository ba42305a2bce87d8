// Counts the instructions that ran before a fault. A segment is counted at its end, which a fault
// does not reach.
#ifndef FG_TOOL_FAULTS_H
#define FG_TOOL_FAULTS_H

#include "tool/compat.h"
#include "track/tracker.h"

// A block's shape is one byte for each instruction: its length, and these.
enum {
    FG_SHAPE_STARTS_SEGMENT = 1 << 7,
    FG_SHAPE_COUNTED_EARLY = 1 << 6, // it has an exit before its work, as "rep movsb" has
    FG_SHAPE_LENGTH = FG_SHAPE_COUNTED_EARLY - 1,
    FG_SHAPE_STEPS = 128 // more than the instructions of any block
};

void fg_faults_remember(Addr block, const char *shape, size_t length);

// Notes the segment that a step which is counted early was counted with.
void fg_faults_remember_early(Addr block, size_t index, fg_segment_id segment);

// The thread has stopped at `address`, and `block` was the last that could fault.
void fg_faults_correct(fg_thread *thread, Addr block, Addr address);

#endif
