// Follows the memory that the program maps: to know whose it is, or to count it as the heap.
#ifndef FG_TOOL_MAPPINGS_H
#define FG_TOOL_MAPPINGS_H

#include "tool/compat.h"
#include "track/heap/ranges.h"

// Mappings, tagged with their fg_purpose. Not all of the program's own are here.
extern fg_ranges fg_mappings;

// Asks Valgrind for the events of brk and mremap.
void fg_mappings_init(void);

void fg_mappings_add(Addr start, SizeT size);
void fg_mappings_remove(Addr start, SizeT size);

#endif
