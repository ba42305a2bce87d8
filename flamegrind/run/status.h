// Reads the file in which the processes of a run report their progress and what they wrote.
#ifndef FG_RUN_STATUS_H
#define FG_RUN_STATUS_H

#include "base/array.h"
#include "base/map.h"

typedef struct {
    int pid;
    uint64_t instructions, live_bytes;
} fg_status_process;

// A program that a process has begun to run.
typedef struct {
    int pid;
    char *name;
    char *latest; // the profile that --snapshot-every keeps, or NULL
    bool is_finished, still_runs;
} fg_status_image;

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
    FG_ARRAY(fg_status_image) images;
    fg_map image_rows; // by pid: one more than the row of its last
    size_t forks, forks_begun;
    bool follows_exec;
} fg_status;

// Creates the file, or prints why it cannot.
bool fg_status_open(fg_status *status);

void fg_status_remove_file(const fg_status *status);
void fg_status_release(fg_status *status);

// Takes in what has been reported since the last call.
void fg_status_update(fg_status *status);

// Once the run is over, lists the profiles that --snapshot-every kept of unfinished programs.
void fg_status_use_latest(fg_status *status);

// The sums over all processes.
fg_status_process fg_status_total(const fg_status *status);

#endif
