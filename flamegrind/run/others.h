// Waits for a run's processes that outlive its first. After Ctrl-C, a shell is gone long before the
// program that it started has written its profile.
#ifndef FG_RUN_OTHERS_H
#define FG_RUN_OTHERS_H

#include "base/host.h"

// They are known by `marker` in their command lines. It waits only while they are busy, for a
// limited time, and until Ctrl-C. Returns how many remain.
size_t fg_others_await(const char *marker);

#endif
