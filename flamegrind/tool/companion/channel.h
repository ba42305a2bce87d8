// A socket to the companion, out of the program's reach. It never raises a signal.
#ifndef FG_TOOL_CHANNEL_H
#define FG_TOOL_CHANNEL_H

#include "base/array.h"
#include "profile/protocol.h"
#include "tool/compat.h"

// Makes two sockets that are connected to each other. They must be closed before the program runs
// on: Valgrind has only a few places for files that the program cannot reach.
bool fg_channel_open_pair(Int ends[2]);

// The same, but the first can stay open, and whoever reads the second learns who wrote to it.
bool fg_channel_open_lasting(Int ends[2]);

// Closes a socket, unless it is -1, and sets it to -1.
void fg_channel_close(Int *socket);

// The others return false if the other end has gone.

// `texts` may be NULL. The receiver gets copies of the files.
bool fg_channel_ask(Int socket, fg_question question, const fg_chars *texts, const Int *files,
                    size_t file_count);
bool fg_channel_hear(Int socket, fg_chars *answer);
bool fg_channel_send(Int socket, const void *bytes, size_t length);

#endif
