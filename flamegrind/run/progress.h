// One line of progress on a terminal that the program also writes to.
//
// The program's output does not pass through us, so the line cannot share rows with it. It has the
// terminal's last row, which is taken out of the region that scrolls.
#ifndef FG_RUN_PROGRESS_H
#define FG_RUN_PROGRESS_H

#include "base/host.h"

typedef struct {
    bool is_enabled;
    double start, last_drawn; // seconds
    unsigned row;             // the one that is reserved, or 0
    bool is_in_title;
} fg_progress;

fg_progress fg_progress_start(bool is_wanted);
void fg_progress_show(fg_progress *progress, uint64_t instructions, uint64_t live_bytes);

// Gives the terminal back as it was.
void fg_progress_hide(fg_progress *progress);

#endif
