// Functions that only wrap an allocator, and so take its place as the leaf of heap stacks. They are
// recognised by their frames, so inlined and cloned ones count too. All zeros is an empty set.
#ifndef FG_TRACK_WRAPPERS_H
#define FG_TRACK_WRAPPERS_H

#include "track/stack/contexts.h"

typedef struct {
    FG_ARRAY(fg_selection) patterns; // to be filled before the first allocation
    fg_ids leaves;                   // by context: 0 if not yet known, or 1 + the answer
    fg_ids path;
} fg_wrappers;

// Whether a glob matches a function's name, with or without its parameter list.
bool fg_wrappers_matches(const char *glob, const char *name);

// The outermost wrapper on the stack `node`, or else `node`.
fg_node *fg_wrappers_leaf(fg_wrappers *wrappers, const fg_contexts *contexts, fg_node *node);

void fg_wrappers_release(fg_wrappers *wrappers);

#endif
