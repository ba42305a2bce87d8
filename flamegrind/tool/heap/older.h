// Tells the reader of blocks from before counting began. They are in no figure, so a program that
// only replaces them would seem to grow.
#ifndef FG_TOOL_OLDER_H
#define FG_TOOL_OLDER_H

#include "tool/hooks.h"

extern const fg_hooks fg_older_hooks;

// Counting starts for the first time, after the program has.
void fg_older_note_start(void);

#endif
