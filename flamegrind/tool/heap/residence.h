// Asks the kernel which of the program's pages hold anything, without touching them.
#ifndef FG_TOOL_RESIDENCE_H
#define FG_TOOL_RESIDENCE_H

#include "tool/compat.h"
#include "track/heap/ranges.h"

// Whether a page may hold what the program wrote. The answers as far as `end`, which is in the same
// segment, are fetched with it. Only between the other two, while the program stands still.
bool fg_residence_has_contents(const NSegment *segment, Addr page, Addr end);
void fg_residence_open(void);
void fg_residence_close(void);

// How many bytes of a range of anonymous pages are in memory.
size_t fg_residence_bytes(fg_range range);

#endif
