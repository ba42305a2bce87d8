// Reads the file in which the processes of a run report their progress and what they wrote.
#ifndef FG_RUN_STATUS_H
#define FG_RUN_STATUS_H

#include "base/array.h"

typedef struct {
    int pid;
    uint64_t instructions, live_bytes;
} fg_status_process;

typedef struct {
    char *path;
    int descriptor;
    int first_pid;
    fg_chars unread;
    FG_ARRAY(char *) profiles; // in the order they were written, without snapshots
    FG_ARRAY(char *) failed;
    size_t snapshots;
    FG_ARRAY(fg_status_process) processes; // those that still run
    uint64_t ended_instructions;
    size_t outliving; // processes that had not ended when the run did
} fg_status;

// Creates the file, or prints why it cannot.
bool fg_status_open(fg_status *status);

void fg_status_remove_file(const fg_status *status);
void fg_status_release(fg_status *status);

// Takes in what has been reported since the last call.
void fg_status_update(fg_status *status);

// The sums over all processes.
fg_status_process fg_status_total(const fg_status *status);

#endif
