// Counts how often each conditional jump fell through. It was taken the other times that it ran.
#ifndef FG_TOOL_JUMPS_H
#define FG_TOOL_JUMPS_H

#include "tool/compat.h"
#include "track/costs/costs.h"

// VEX turns some conditions round, so that a block's last exit is the way straight on. This returns
// one for the other way, and makes the block go straight on, where counting takes no test.
// Any other exit is returned as it is.
IRStmt *fg_jumps_straighten(IRSB *out, const IRSB *in, Int index, Addr straight_on);

// Counts a fall if `guard` holds or is NULL. No segment may be under way.
void fg_jumps_count_fall(IRSB *out, fg_place jump, IRExpr *guard);

#endif
