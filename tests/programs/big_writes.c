// Moves a large buffer to or from a slow child, with one call of each kind. Prints whether the call
// did all of it, and whether the child agrees with its count. With an argument, the child ends each
// call halfway by a signal, whose handler has SA_RESTART if that is "restart".
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 1 << 20, PIECE = SIZE / 8, KINDS = 5, RECEIVE = 4 };
static char data[SIZE], copy[SIZE];

static void on_alarm(int signal)
{
    (void)signal;
}

static long move(int kind, int fd)
{
    struct iovec parts[] = {
        {data, 10}, {data + 10, 0}, {data + 10, SIZE / 2 - 10}, {data + SIZE / 2, SIZE / 2}};
    switch (kind) {
    case 0:
        return write(fd, data, SIZE);
    case 1:
        return writev(fd, parts, 4);
    case 2:
        return send(fd, data, SIZE, 0);
    case 3:
        return sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 4}, 0);
    default:
        return recv(fd, copy, SIZE, MSG_WAITALL);
    }
}

// The parent gives its count through `go`.
static int serve(int kind, int fd, int go, int stalls)
{
    long done = 0, count = 0, got = 1;
    for (; got > 0 && done < (stalls ? SIZE / 2 : SIZE); done += got, usleep(10000))
        got = kind == RECEIVE ? write(fd, data + done, PIECE) : read(fd, copy + done, PIECE);
    if (stalls && (usleep(100000) || kill(getppid(), SIGALRM)))
        return 1;
    if (read(go, &count, sizeof count) != sizeof count)
        return 1;
    while (kind != RECEIVE && (got = read(fd, copy + done, SIZE - done)) > 0)
        done += got;
    return kind == RECEIVE ? count > done : count != done || memcmp(data, copy, done) != 0;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SIZE; i++)
        data[i] = (char)(i % 251);
    struct sigaction action = {.sa_handler = on_alarm};
    action.sa_flags = argc > 1 && !strcmp(argv[1], "restart") ? SA_RESTART : 0;
    sigaction(SIGALRM, &action, NULL);
    for (int kind = 0; kind < KINDS; kind++) {
        int ends[2], go[2], status;
        if (pipe(go) || (kind < 2 ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends)))
            return 1;
        if (!fork()) {
            close(ends[1]);
            _exit(serve(kind, ends[0], go[0], argc > 1));
        }
        long count = move(kind, ends[1]);
        if (write(go[1], &count, sizeof count) != sizeof count)
            return 1;
        close(ends[1]);
        wait(&status);
        int agrees = !status && count > 0 && (kind != RECEIVE || !memcmp(data, copy, count));
        printf("%s,%s ", count == SIZE ? "all" : "part", agrees ? "agreed" : "disputed");
        fflush(stdout);
    }
    return 0;
}
