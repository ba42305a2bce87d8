// Drops stacks from a profile and frames from its stacks, as transform/filter.h describes.
#ifndef FG_TRANSFORM_SELECT_H
#define FG_TRANSFORM_SELECT_H

#include "profile/profile.h"

// Each says, by function, whether it is picked. NULL stands for a filter that was not asked for.
typedef struct {
    bool *include, *exclude, *focus, *hide;
} fg_picked_functions;

void fg_select_apply(const fg_picked_functions *selection, fg_profile *profile);

#endif
