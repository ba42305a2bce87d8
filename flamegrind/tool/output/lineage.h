// Names this process's profile, so that no process or exec'd image of a run overwrites another's.
#ifndef FG_TOOL_LINEAGE_H
#define FG_TOOL_LINEAGE_H

#include "profile/run_files.h"
#include "tool/hooks.h"

extern const fg_hooks fg_lineage_hooks;

// The path of this image's profile.
const char *fg_lineage_path(void);

const fg_image *fg_lineage_image(void);

// Takes the name that the companion has chosen, which sees the run from outside.
void fg_lineage_rename(const char *chosen);

#endif
