// Gives an order to a running process, or to all the processes of a run, through run/desk.h.
#ifndef FG_RUN_ORDER_H
#define FG_RUN_ORDER_H

#include "base/array.h"
#include "profile/protocol.h"

typedef struct {
    char kind; // one of FG_ORDER_*
    const char *name;
    uint64_t timeout; // in seconds
} fg_order;

// `process` is an id as the user typed it. Appends a line for each profile that was written, the
// main process's first. Returns false, after printing why, unless every process obeyed.
bool fg_order_give(const char *process, fg_order order, fg_chars *paths);

#endif
