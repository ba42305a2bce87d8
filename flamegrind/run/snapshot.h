// Makes a running process write a profile, through Valgrind's vgdb.
#ifndef FG_RUN_SNAPSHOT_H
#define FG_RUN_SNAPSHOT_H

#include "base/array.h"

typedef struct {
    const char *name;
    bool reset;
    uint64_t timeout; // in seconds
} fg_snapshot_options;

// `process` is an id as the user typed it. Appends the profile's path, or prints why there is none.
bool fg_snapshot_take(const char *process, const fg_snapshot_options *options, fg_chars *path);

#endif
