#include "config.h"

#include "run/desk.h"

#include "base/hosted/messages.h"
#include "profile/protocol.h"

#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Containers can share a network, and so these names, and have the same process ids.
static unsigned long pid_namespace(void)
{
    struct stat status;
    return stat("/proc/self/ns/pid", &status) ? 0 : status.st_ino;
}

socklen_t fg_desk_name(fg_desk_address address, struct sockaddr_un *name)
{
    *name = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(name->sun_path + 1, sizeof name->sun_path - 1, "flamegrind/%lu/%ld/%ld/%ld",
                 pid_namespace(), address.starter, address.first, address.pid);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

fg_desk_addresses fg_desk_list(void)
{
    fg_desk_addresses found = {0};
    char start[64], line[512];
    int length = snprintf(start, sizeof start, " @flamegrind/%lu/", pid_namespace());
    FILE *sockets = fopen("/proc/net/unix", "re");
    while (sockets && fgets(line, sizeof line, sockets)) {
        char *at = strstr(line, start);
        if (!at || !strstr(line, " 00010000 ")) // the flag of one that listens
            continue;
        fg_desk_address address = {.starter = strtol(at + length, &at, 10)};
        address.first = strtol(at + !!*at, &at, 10);
        address.pid = strtol(at + !!*at, &at, 10);
        FG_PUSH(&found, address);
    }
    if (sockets)
        (void)fclose(sockets);
    return found;
}

static uint64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void close_socket(int *socket)
{
    if (*socket >= 0)
        close(*socket);
    *socket = -1;
}

void fg_desk_open(fg_desk *desk, fg_desk_address address, uint64_t interval)
{
    if (desk->listener >= 0)
        return;
    struct sockaddr_un name;
    socklen_t length = fg_desk_name(address, &name);
    desk->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (desk->listener >= 0 && (bind(desk->listener, (struct sockaddr *)&name, length) ||
                                listen(desk->listener, SOMAXCONN)))
        close_socket(&desk->listener);
    desk->interval = interval;
    desk->due = milliseconds_now() + interval;
}

static void forget_order(fg_desk *desk)
{
    close_socket(&desk->client);
    FG_RELEASE(&desk->order);
    FG_RELEASE(&desk->reply);
    desk->is_taken = false;
}

void fg_desk_close(fg_desk *desk)
{
    forget_order(desk);
    close_socket(&desk->listener);
    close_socket(&desk->bell);
}

static void ring(const fg_desk *desk)
{
    if (desk->order.count && desk->bell >= 0)
        send(desk->bell, "", 1, MSG_DONTWAIT);
}

void fg_desk_set_bell(fg_desk *desk, int bell)
{
    close_socket(&desk->bell);
    desk->bell = dup(bell);
    ring(desk);
}

// Only the user who started the run, and root, may give orders.
static void admit_client(fg_desk *desk)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    desk->client = accept4(desk->listener, NULL, NULL, SOCK_CLOEXEC);
    if (desk->client >= 0 && (getsockopt(desk->client, SOL_SOCKET, SO_PEERCRED, &peer, &size) ||
                              (peer.uid && peer.uid != geteuid())))
        close_socket(&desk->client);
}

// A client that gives up takes its order back.
static void hear_client(fg_desk *desk)
{
    char packet[FG_DESK_LONGEST_PACKET];
    ssize_t length = recv(desk->client, packet, sizeof packet, MSG_DONTWAIT);
    if (length <= 0 || desk->order.count) {
        forget_order(desk);
        return;
    }
    fg_chars_append(&desk->order, packet, (size_t)length);
    ring(desk);
}

void fg_desk_wait(fg_desk *desk, int channel)
{
    while (!desk->is_taken) {
        bool is_free = desk->client < 0 && !desk->order.count, is_timed = is_free && desk->interval;
        uint64_t now = is_timed ? milliseconds_now() : 0;
        if (is_timed && now >= desk->due) {
            fg_chars_append(&desk->order, (char[]){FG_ORDER_LATEST}, 1);
            ring(desk);
            continue;
        }
        struct pollfd sockets[] = {{channel, POLLIN, 0},
                                   {is_free ? desk->listener : desk->client, POLLIN, 0}};
        poll(sockets, FG_COUNT_OF(sockets), is_timed ? (int)FG_MIN(desk->due - now, INT_MAX) : -1);
        if (sockets[1].revents)
            (is_free ? admit_client : hear_client)(desk);
        if (sockets[0].revents)
            return;
    }
}

void fg_desk_take(fg_desk *desk, fg_chars *order)
{
    desk->is_taken = desk->order.count;
    if (!desk->is_taken)
        return;
    fg_chars_append(order, desk->order.items, desk->order.count + 1);
    if (desk->client >= 0)
        send(desk->client, "", 1, MSG_DONTWAIT); // its time limit ends here
}

void fg_desk_finish(fg_desk *desk)
{
    fg_chars_append(&desk->reply, "", 1);
    if (desk->client >= 0)
        send(desk->client, desk->reply.items, desk->reply.count, MSG_DONTWAIT);
    else // counted from here, so that the program has time to run however long a profile takes
        desk->due = milliseconds_now() + desk->interval;
    forget_order(desk);
}
