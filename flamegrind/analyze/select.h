// Drops stacks from a profile and frames from its stacks, as analyze/filter.h describes.
#ifndef FG_ANALYZE_SELECT_H
#define FG_ANALYZE_SELECT_H

#include "profile/profile.h"

// Each says, by function, whether it is picked. NULL stands for a filter that was not asked for.
typedef struct {
    bool *include, *exclude, *focus, *hide;
} fg_selection;

void fg_select_apply(const fg_selection *selection, fg_profile *profile);

#endif
