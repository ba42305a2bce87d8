// Names this process's profile, so that no process or exec'd image of a run overwrites another's.
#ifndef FG_TOOL_LINEAGE_H
#define FG_TOOL_LINEAGE_H

#include "base/array.h"

// Refuses a name that cannot be expanded or written.
void fg_lineage_init(void);

// The path of this image's profile.
const char *fg_lineage_path(void);

// The path of a folded file that goes with a profile.
fg_chars fg_lineage_folded_path(const char *profile, const char *metric);

// To be called in the child of a fork.
void fg_lineage_fork(void);

#endif
