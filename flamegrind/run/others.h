// Waits for a run's processes that outlive its first. After Ctrl-C, a shell is gone long before the
// program that it started has written its profile.
#ifndef FG_RUN_OTHERS_H
#define FG_RUN_OTHERS_H

#include "base/host.h"

// They are known by `marker` in their command lines. It waits only while they are busy, for a
// limited time, and until Ctrl-C.
void fg_others_await(const char *marker);

// Whether a process is one of them, and still runs.
bool fg_others_has_marker(long pid, const char *marker);

#endif
