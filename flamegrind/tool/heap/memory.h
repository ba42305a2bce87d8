// Finds which of the program's memory can be read without a fault, and is worth reading.
#ifndef FG_TOOL_MEMORY_H
#define FG_TOOL_MEMORY_H

#include "tool/compat.h"
#include "track/heap/ranges.h"

// The other functions are to be called between these two, while the program stands still.
void fg_memory_open(void);
void fg_memory_close(void);

// The first such part of a range, or an empty one. Devices are left out, and so are pages that the
// program has never touched. The range is taken to end where nothing is mapped.
fg_range fg_memory_readable(fg_range range);

// Whether an address looks like a C++ object's pointer to its virtual functions.
bool fg_memory_is_vtable(uintptr_t address);

#endif
