// The companion of one process of a run: answers the tool's questions, and names and writes its
// profiles. profile/protocol.h has what they say to each other.
#ifndef FG_RUN_COMPANION_H
#define FG_RUN_COMPANION_H

#include "base/host.h"

// Serves the socket that is standard input, until the tool has gone. Returns the exit status.
int fg_companion_serve(const char *tool_version);

#endif
