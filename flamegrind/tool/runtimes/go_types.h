// The types of Go's objects, which its allocator is told.
#ifndef FG_TOOL_GO_TYPES_H
#define FG_TOOL_GO_TYPES_H

#include "tool/compat.h"
#include "track/export.h"

// The runtime checks its record of the program, or of a plugin, which says where the types lie.
void fg_go_types_note_module(Addr module);

// A stack has allocated `size` bytes for values of the type that is described at `type`, or 0.
void fg_go_types_note(fg_context_id context, Addr type, size_t size);

// A stack has entered the function that grows a slice of such elements.
void fg_go_types_note_growth(fg_context_id context, Addr type);

// Adds the type of each stack that has allocated only one.
void fg_go_types_add(fg_export_extras *extras);

#endif
