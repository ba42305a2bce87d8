// A tree's contexts in depth-first order, which is what counting recursion once needs.
#ifndef FG_PROFILE_WALK_H
#define FG_PROFILE_WALK_H

#include "profile/tree.h"

typedef struct {
    fg_context_id context;
    uint32_t end; // the first step after the context's descendants
} fg_step;

// Step 0 is the root.
typedef FG_ARRAY(fg_step) fg_walk;

fg_walk fg_walk_create(const fg_tree *tree);

// `keys` groups the contexts, by function for example, into keys below `key_count`. Returns, by
// context, whether no ancestor has its key. The totals of those contexts count each cost once.
bool *fg_walk_outermost(const fg_walk *walk, const uint32_t *keys, size_t key_count);

#endif
