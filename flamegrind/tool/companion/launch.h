// Starts the companion: the flamegrind program, as a process that the profiled program cannot see.
#ifndef FG_TOOL_LAUNCH_H
#define FG_TOOL_LAUNCH_H

#include "tool/compat.h"

// The program's path, or NULL if it is not installed.
const char *fg_launch_find_program(void);

// Runs it with `socket` as its input, and no other file of this process. False if it cannot.
bool fg_launch_companion(const char *program, Int socket);

#endif
