// How many cycles the time model gives each of VEX's operations.
#ifndef FG_TOOL_LATENCIES_H
#define FG_TOOL_LATENCIES_H

#include "tool/compat.h"

// `usual` is the answer for an operation that has no price of its own.
unsigned fg_latencies_of(IROp operation, unsigned usual);

#endif
