// Carries out what the program asks through flamegrind.h, callgrind.h or cachegrind.h, and the user
// through vgdb.
#ifndef FG_TOOL_CONTROL_H
#define FG_TOOL_CONTROL_H

#include "tool/hooks.h"

extern const fg_hooks fg_control_hooks;

Bool fg_control_request(ThreadId tid, UWord *arguments, UWord *result);

#endif
