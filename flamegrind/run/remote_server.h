// Where a companion queues actions for its process: from `flamegrind snapshot`, `start` and `stop`,
// and from the timer of --snapshot-every. One is served at a time, and the others queue.
//
// It listens on an abstract socket, which needs no folder or variable and goes when it does. An
// action is one packet: a letter of profile/protocol.h and a name. The reply is one packet of
// notes.
#ifndef FG_RUN_REMOTE_SERVER_H
#define FG_RUN_REMOTE_SERVER_H

#include "base/array.h"

#include <sys/socket.h>
#include <sys/un.h>

enum { FG_REMOTE_LONGEST_PACKET = 1 << 16 };

// What the socket's name says.
typedef struct {
    long starter; // the parent of the run's first process
    long first, pid;
} fg_remote_address;

typedef FG_ARRAY(fg_remote_address) fg_remote_addresses;

// All in this namespace of process ids.
fg_remote_addresses fg_remote_server_list(void);

// Returns the name's length.
socklen_t fg_remote_server_name(fg_remote_address address, struct sockaddr_un *name);

typedef struct {
    int listener, client, bell; // -1 where there is none
    fg_chars action;            // empty if none waits
    fg_chars reply;
    bool is_taken;
    uint64_t interval, due; // in milliseconds; the interval is 0 without a timer
} fg_remote_server;

#define FG_REMOTE_SERVER_CLOSED ((fg_remote_server){.listener = -1, .client = -1, .bell = -1})

void fg_remote_server_open(fg_remote_server *server, fg_remote_address address, uint64_t interval);
void fg_remote_server_close(fg_remote_server *server);

// Keeps a copy of the socket on which to tell the tool that an action waits.
void fg_remote_server_set_bell(fg_remote_server *server, int bell);

// Takes actions until `channel` can be read.
void fg_remote_server_wait(fg_remote_server *server, int channel);

// Appends the action that waits, if any, and a NUL. Once it is done, the client gets `reply`.
void fg_remote_server_take(fg_remote_server *server, fg_chars *action);
void fg_remote_server_finish(fg_remote_server *server);

#endif
