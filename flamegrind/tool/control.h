// Carries out what the program asks through flamegrind.h or callgrind.h, and the user through vgdb.
#ifndef FG_TOOL_CONTROL_H
#define FG_TOOL_CONTROL_H

#include "profile/profile.h"
#include "tool/compat.h"

Bool fg_control_request(ThreadId tid, UWord *arguments, UWord *result);

// Warns of requests that could not be carried out.
void fg_control_warn(fg_profile *profile);

#endif
