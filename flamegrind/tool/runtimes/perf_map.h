// The names that a JIT gives its code in /tmp/perf-PID.map. Each line is a start, a size and a
// name, and the newest line for an address holds.
#ifndef FG_TOOL_RUNTIMES_PERF_MAP_H
#define FG_TOOL_RUNTIMES_PERF_MAP_H

#include "tool/code/routines.h"

// A trait for a line whose function is entered somewhere inside it.
enum { FG_PERF_MAP_HOLDS_ENTRY = 1 << 16 };

// Turns a line's name into a function.
typedef fg_code fg_perf_map_namer(const char *name);

// A function that has just that name.
fg_perf_map_namer fg_perf_map_plain_name;

void fg_perf_map_start(fg_perf_map_namer *namer);

// The program may have written to it.
void fg_perf_map_touch(void);

// Sets the routine's range and code, or else narrows its range to the space between lines.
bool fg_perf_map_find(Addr address, fg_routine *routine);

// Whether it has any line, and whether generated code has run without one.
bool fg_perf_map_is_used(void);
bool fg_perf_map_is_missed(void);

void fg_perf_map_remove_file(void);

#endif
