// The types of Go's objects, which its allocator is told.
#ifndef FG_TOOL_GO_TYPES_H
#define FG_TOOL_GO_TYPES_H

#include "tool/code/objects.h"
#include "track/export.h"

// A stack has allocated `size` bytes for values of the type that is described at `type`, or 0.
void fg_go_types_note(fg_context_id context, Addr type, size_t size);

// Adds the type of each stack that has allocated only one. `constants` is the program's .rodata.
void fg_go_types_add(fg_range constants, fg_export_extras *extras);

#endif
