// Where a companion takes orders for its process: from `flamegrind snapshot`, `start` and `stop`,
// and from the timer of --snapshot-every. One is served at a time, and the others queue.
//
// It listens on an abstract socket, which needs no folder or variable and goes when it does. An
// order is one packet: a letter of profile/protocol.h and a name. The reply is one packet of notes.
#ifndef FG_RUN_DESK_H
#define FG_RUN_DESK_H

#include "base/array.h"

#include <sys/socket.h>
#include <sys/un.h>

enum { FG_DESK_LONGEST_PACKET = 1 << 16 };

// What the socket's name says.
typedef struct {
    long starter; // the parent of the run's first process
    long first, pid;
} fg_desk_address;

typedef FG_ARRAY(fg_desk_address) fg_desk_addresses;

// All in this namespace of process ids.
fg_desk_addresses fg_desk_list(void);

// Returns the name's length.
socklen_t fg_desk_name(fg_desk_address address, struct sockaddr_un *name);

typedef struct {
    int listener, client, bell; // -1 where there is none
    fg_chars order;             // empty if none waits
    fg_chars reply;
    bool is_taken;
    uint64_t interval, due; // in milliseconds; the interval is 0 without a timer
} fg_desk;

#define FG_DESK_CLOSED ((fg_desk){.listener = -1, .client = -1, .bell = -1})

void fg_desk_open(fg_desk *desk, fg_desk_address address, uint64_t interval);
void fg_desk_close(fg_desk *desk);

// Keeps a copy of the socket on which to tell the tool that an order waits.
void fg_desk_set_bell(fg_desk *desk, int bell);

// Takes orders until `channel` can be read.
void fg_desk_wait(fg_desk *desk, int channel);

// Appends the order that waits, if any, and a NUL. Once it is done, the client gets `reply`.
void fg_desk_take(fg_desk *desk, fg_chars *order);
void fg_desk_finish(fg_desk *desk);

#endif
