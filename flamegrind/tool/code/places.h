// Gives instructions and calls the addresses by which they are named later, and decides how much is
// to be recorded for each.
//
// With debug info, the companion says which code is inlined, and only that is counted for each
// context. Without it any code may be, which takes too much time and memory on a large program for
// something that is seldom wanted. So such records are spare: they are made while there is room,
// and for the system's own objects only those of calls.
#ifndef FG_TOOL_PLACES_H
#define FG_TOOL_PLACES_H

#include "tool/code/routines.h"
#include "track/costs/costs.h"

extern const fg_hooks fg_places_hooks;

// `routine` holds the instruction.
fg_place fg_places_find(const fg_routine *routine, Addr address, unsigned length);
fg_origin fg_places_origin(const fg_routine *routine, Addr address);

// The origin of whatever the instruction at `address` causes.
fg_origin fg_places_origin_at(Addr address);

// The context for a cost that arises at `address` while `context` runs, with no frame of its own.
fg_node *fg_places_leaf(fg_node *context, Addr address);

#endif
