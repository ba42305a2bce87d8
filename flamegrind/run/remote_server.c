#include "config.h"

#include "run/remote_server.h"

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

socklen_t fg_remote_server_name(fg_remote_address address, struct sockaddr_un *name)
{
    *name = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(name->sun_path + 1, sizeof name->sun_path - 1, "flamegrind/%lu/%ld/%ld/%ld",
                 pid_namespace(), address.starter, address.first, address.pid);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

fg_remote_addresses fg_remote_server_list(void)
{
    fg_remote_addresses found = {0};
    char start[64], line[512];
    int length = snprintf(start, sizeof start, " @flamegrind/%lu/", pid_namespace());
    FILE *sockets = fopen("/proc/net/unix", "re");
    while (sockets && fgets(line, sizeof line, sockets)) {
        char *at = strstr(line, start);
        if (!at || !strstr(line, " 00010000 ")) // the flag of one that listens
            continue;
        fg_remote_address address = {.starter = strtol(at + length, &at, 10)};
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

void fg_remote_server_open(fg_remote_server *server, fg_remote_address address, uint64_t interval)
{
    if (server->listener >= 0)
        return;
    struct sockaddr_un name;
    socklen_t length = fg_remote_server_name(address, &name);
    server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (server->listener >= 0 && (bind(server->listener, (struct sockaddr *)&name, length) ||
                                  listen(server->listener, SOMAXCONN)))
        close_socket(&server->listener);
    server->interval = interval;
    server->due = milliseconds_now() + interval;
}

static void forget_action(fg_remote_server *server)
{
    close_socket(&server->client);
    FG_RELEASE(&server->action);
    FG_RELEASE(&server->reply);
    server->is_taken = false;
}

void fg_remote_server_close(fg_remote_server *server)
{
    forget_action(server);
    close_socket(&server->listener);
    close_socket(&server->bell);
}

static void ring(const fg_remote_server *server)
{
    if (server->action.count && server->bell >= 0)
        send(server->bell, "", 1, MSG_DONTWAIT);
}

void fg_remote_server_set_bell(fg_remote_server *server, int bell)
{
    close_socket(&server->bell);
    server->bell = dup(bell);
    ring(server);
}

// Only the user who started the run, and root, may send actions.
static void admit_client(fg_remote_server *server)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    server->client = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    if (server->client >= 0 && (getsockopt(server->client, SOL_SOCKET, SO_PEERCRED, &peer, &size) ||
                                (peer.uid && peer.uid != geteuid())))
        close_socket(&server->client);
}

// A client that gives up takes its action back.
static void hear_client(fg_remote_server *server)
{
    char packet[FG_REMOTE_LONGEST_PACKET];
    ssize_t length = recv(server->client, packet, sizeof packet, MSG_DONTWAIT);
    if (length <= 0 || server->action.count) {
        forget_action(server);
        return;
    }
    fg_chars_append(&server->action, packet, (size_t)length);
    ring(server);
}

void fg_remote_server_wait(fg_remote_server *server, int channel)
{
    while (!server->is_taken) {
        bool is_free = server->client < 0 && !server->action.count,
             is_timed = is_free && server->interval;
        uint64_t now = is_timed ? milliseconds_now() : 0;
        if (is_timed && now >= server->due) {
            fg_chars_append(&server->action, (char[]){FG_REMOTE_LATEST}, 1);
            ring(server);
            continue;
        }
        struct pollfd sockets[] = {{channel, POLLIN, 0},
                                   {is_free ? server->listener : server->client, POLLIN, 0}};
        poll(sockets, FG_COUNT_OF(sockets),
             is_timed ? (int)FG_MIN(server->due - now, INT_MAX) : -1);
        if (sockets[1].revents)
            (is_free ? admit_client : hear_client)(server);
        if (sockets[0].revents)
            return;
    }
}

void fg_remote_server_take(fg_remote_server *server, fg_chars *action)
{
    server->is_taken = server->action.count;
    if (!server->is_taken)
        return;
    fg_chars_append(action, server->action.items, server->action.count + 1);
    if (server->client >= 0)
        send(server->client, "", 1, MSG_DONTWAIT); // its time limit ends here
}

void fg_remote_server_finish(fg_remote_server *server)
{
    fg_chars_append(&server->reply, "", 1);
    if (server->client >= 0)
        send(server->client, server->reply.items, server->reply.count, MSG_DONTWAIT);
    else // counted from here, so that the program has time to run however long a profile takes
        server->due = milliseconds_now() + server->interval;
    forget_action(server);
}
