// Sends an action to a running process, or to all the processes of a run, through
// run/remote_server.h.
#ifndef FG_RUN_REMOTE_CLIENT_H
#define FG_RUN_REMOTE_CLIENT_H

#include "base/array.h"
#include "profile/protocol.h"

typedef struct {
    char kind; // one of FG_REMOTE_*
    const char *name;
    uint64_t timeout; // in seconds
} fg_remote_action;

// `process` is an id as the user typed it. Appends a line for each profile that was written, the
// main process's first. Returns false, after printing why, unless every process obeyed.
bool fg_remote_client_send(const char *process, fg_remote_action action, fg_chars *paths);

#endif
