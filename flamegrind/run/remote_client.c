#include "config.h"

#include "run/remote_client.h"

#include "base/hosted/print.h"
#include "base/text.h"
#include "profile/deliver.h"
#include "run/remote_server.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Returns 0 after printing why there is no such process.
static long read_pid(const char *text)
{
    char *end = NULL;
    long pid = strtol(text, &end, 10);
    if (*end || pid <= 0 || pid > INT_MAX)
        fg_print_error("'%s' is not a process id", text);
    else if (kill((pid_t)pid, 0))
        fg_print_error("process %ld: %s", pid, strerror(errno));
    else
        return pid;
    return 0;
}

static bool is_flamegrind(long pid)
{
    char path[64], program[PATH_MAX] = "";
    (void)snprintf(path, sizeof path, "/proc/%ld/exe", pid);
    const char *name = readlink(path, program, sizeof program - 1) > 0 ? basename(program) : "";
    return fg_text_equal(name, "flamegrind") || fg_text_equal(name, "flamegrind (deleted)");
}

static int compare_addresses(const void *first, const void *second)
{
    const fg_remote_address *a = first, *b = second;
    int by_rank = (b->pid == b->first) - (a->pid == a->first);
    return by_rank ? by_rank : (a->pid > b->pid) - (a->pid < b->pid);
}

// A shell gives its user the id of `flamegrind run`, which stands for all of its processes.
static fg_remote_addresses find_servers(long pid)
{
    fg_remote_addresses servers = fg_remote_server_list();
    bool is_run = is_flamegrind(pid);
    size_t kept = 0;
    for (size_t i = 0; i < servers.count; i++)
        if ((is_run ? servers.items[i].starter : servers.items[i].pid) == pid)
            servers.items[kept++] = servers.items[i];
    servers.count = kept;
    if (kept)
        qsort(servers.items, kept, sizeof *servers.items, compare_addresses);
    return servers;
}

static void limit_waiting(int server, uint64_t seconds)
{
    struct timeval limit = {.tv_sec = (time_t)FG_MIN(seconds, INT_MAX)};
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

// Returns 0 or an errno value. The first packet says that the action has been taken.
static int exchange(int server, fg_remote_address address, fg_remote_action action, fg_chars *notes)
{
    struct sockaddr_un name;
    socklen_t length = fg_remote_server_name(address, &name);
    struct iovec parts[] = {{&action.kind, 1}, {(void *)action.name, strlen(action.name)}};
    limit_waiting(server, action.timeout);
    if (connect(server, (struct sockaddr *)&name, length) ||
        sendmsg(server, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) < 0)
        return errno;
    FG_RESIZE(notes, FG_REMOTE_LONGEST_PACKET + 2); // zeros end whatever comes
    ssize_t size = recv(server, notes->items, 1, 0);
    limit_waiting(server, 0);
    size = size > 0 ? recv(server, notes->items, FG_REMOTE_LONGEST_PACKET, 0) : size;
    notes->count = (size_t)FG_MAX(size, 1) - 1;
    return size > 0 ? 0 : size ? errno : ECONNRESET;
}

// The first file is the profile.
static bool read_notes(const fg_chars *notes, fg_chars *paths)
{
    bool has_path = false, has_failed = false;
    for (const char *note = notes->items; note < notes->items + notes->count;
         note = fg_deliver_next_note(note)) {
        if (*note == FG_NOTE_WRITTEN && !has_path && !has_failed)
            FG_APPEND(paths, note + 1, "\n");
        if (*note == FG_NOTE_FAILED)
            fg_print_error("cannot write %s: %s", note + 1, fg_deliver_next_note(note) + 1);
        has_path |= *note == FG_NOTE_WRITTEN;
        has_failed |= *note == FG_NOTE_FAILED;
    }
    return !has_failed;
}

// A run's processes come and go, so one of several that has ended is no failure.
static bool give(fg_remote_address address, fg_remote_action action, bool may_end, fg_chars *paths)
{
    fg_chars notes = {0};
    int server = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    int error = server < 0 ? errno : exchange(server, address, action, &notes);
    bool has_ended = error == ECONNREFUSED || error == ECONNRESET || error == EPIPE;
    bool succeeded = error ? has_ended && may_end : read_notes(&notes, paths);
    if (has_ended)
        fg_print_note("process %ld has ended, gone on to another program, or is another user's",
                      address.pid);
    else if (error == EAGAIN)
        fg_print_error("process %ld did not take the request in %" PRIu64
                       " s: is it stopped? --timeout waits longer",
                       address.pid, action.timeout);
    else if (error)
        fg_print_error("process %ld: %s", address.pid, strerror(error));
    if (server >= 0)
        close(server);
    FG_RELEASE(&notes);
    return succeeded;
}

bool fg_remote_client_send(const char *process, fg_remote_action action, fg_chars *paths)
{
    if (strlen(action.name) >= FG_REMOTE_LONGEST_PACKET) {
        fg_print_error("the name is longer than %d bytes", FG_REMOTE_LONGEST_PACKET - 1);
        return false;
    }
    long pid = read_pid(process);
    if (!pid)
        return false;
    fg_remote_addresses servers = find_servers(pid);
    if (!servers.count)
        fg_print_error("process %ld is not running under Flamegrind, or is in another container:"
                       " start it with 'flamegrind run'",
                       pid);
    bool succeeded = servers.count;
    for (size_t i = 0; i < servers.count; i++)
        succeeded &= give(servers.items[i], action, i > 0, paths);
    FG_RELEASE(&servers);
    return succeeded;
}
