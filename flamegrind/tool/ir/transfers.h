// Generated code for calls, returns and jumps, and the helpers behind its guards.
//
// Each sequence first does what is usual, and then calls a helper if that was wrong. With the
// helper last, nothing has to be kept in a register across it, or be read again after it.
#ifndef FG_TOOL_TRANSFERS_H
#define FG_TOOL_TRANSFERS_H

#include "tool/code/routines.h"
#include "tool/ir/segments.h"

// A transfer of control, once its instruction has run and been counted.
typedef struct {
    fg_origin origin;
    IRExpr *target; // a constant if it is direct
    IRExpr *sp;
    IRExpr *clock; // or NULL, if it is to be read from the cursor
    // A call or a sure jump can count the segment that it ends along with itself, at no cost.
    fg_segment_counting segment;
} fg_transfer;

void fg_transfers_call(IRSB *ir, const fg_transfer *transfer);
void fg_transfers_return(IRSB *ir, const fg_transfer *transfer, unsigned popped_bytes);

// A jump that is sure to leave its routine.
void fg_transfers_jump(IRSB *ir, const fg_transfer *transfer);

// A jump that leaves its routine only if `guard` holds, or always if that is NULL.
void fg_transfers_jump_if(IRSB *ir, const fg_transfer *transfer, IRExpr *guard);

void fg_transfers_replace_sp(IRSB *ir, IRExpr *old_sp, IRExpr *new_sp);

// Sets what is called before a return that leaves `sp` is followed, if its frame is watched.
void fg_transfers_watch_returns(void (*observe)(fg_thread *thread, Addr sp));

extern const fg_hooks fg_transfers_hooks;

#endif
