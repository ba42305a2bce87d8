// The files that a run leaves beside its profile, which a shell pattern such as flamegrind.out.*
// picks up too.
#ifndef FG_CLI_SIDE_FILES_H
#define FG_CLI_SIDE_FILES_H

#include "transform/filter.h"

// Takes the folded files and the graphs of listed profiles off the list, and says so.
void fg_side_files_leave_out(fg_texts *paths);

// Warns of each snapshot of a listed profile, for a command that adds them up.
void fg_side_files_warn_of_snapshots(const fg_texts *paths);

#endif
