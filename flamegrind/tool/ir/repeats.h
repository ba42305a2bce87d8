// Counts the turns of `rep` instructions, each of which is an instruction but takes far less time.
#ifndef FG_TOOL_REPEATS_H
#define FG_TOOL_REPEATS_H

#include "tool/hooks.h"

extern const fg_hooks fg_repeats_hooks;

// Emits the code that counts one turn.
void fg_repeats_count(IRSB *ir, fg_place place);

#endif
