// VEX drops a write to a register that the same block overwrites, so in mid-block the guest's state
// can be stale. This has the rare block that needs it translated again, with every write kept.
#ifndef FG_TOOL_PRECISION_H
#define FG_TOOL_PRECISION_H

#include "tool/compat.h"

// Whether the block that is being translated has all its writes. To be called once for each.
bool fg_precision_take(void);

// What to run in place of `block`: code that discards itself, and goes to `start` again.
IRSB *fg_precision_request(const IRSB *block, Addr start);

#endif
