// --chart: tells the chart whenever a thread's context has changed.
#ifndef FG_TOOL_CALL_ORDER_H
#define FG_TOOL_CALL_ORDER_H

#include "tool/options.h"

extern const fg_hooks fg_call_order_hooks;

// Emits the check, if there is a chart. No instruction may have run since the last transfer.
void fg_call_order_check(IRSB *ir);

#endif
