// Looks up an instruction's source line and the chain of inlined calls that it is in.
#ifndef FG_TOOL_PLACES_H
#define FG_TOOL_PLACES_H

#include "tool/code/objects.h"
#include "track/costs/costs.h"

// `function` is the one that holds the instruction. `object` may be NULL.
fg_place fg_places_find(fg_mapped_object *object, fg_function_id function, Addr address);

// The line in the function itself, which for inlined code is that of the outermost call.
fg_location_id fg_places_outermost(fg_mapped_object *object, Addr address);

// To be called when code is unmapped.
void fg_places_forget(void);

#endif
