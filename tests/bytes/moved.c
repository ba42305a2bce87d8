// System calls that move less than their buffers hold. Each function has one block.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define CASE(name)                                                                                 \
    static inline void name##_with(char *block);                                                   \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        char *volatile block = calloc(1, SIZE);                                                    \
        name##_with(block);                                                                        \
        free(block);                                                                               \
    }                                                                                              \
    static inline void name##_with(char *block)

enum { SIZE = 1000000, FILE_LIMIT = 700, NO_FILE = -1 };

static int sockets[2];

static void expect(long result, long wanted)
{
    if (result != wanted)
        abort();
}

static int new_file(void) { return open("data", O_WRONLY | O_CREAT | O_TRUNC, 0600); }

static void connect_by(int type)
{
    expect(socketpair(AF_UNIX, type | SOCK_NONBLOCK, 0, sockets), 0);
    expect(write(sockets[1], "0123456789", 10), 10);
}

CASE(received)
{
    connect_by(SOCK_STREAM);
    expect(recv(sockets[0], block, SIZE, 0), 10);
}
CASE(truncated)
{
    connect_by(SOCK_DGRAM);
    expect(recvfrom(sockets[0], block, 4, MSG_TRUNC, NULL, NULL), 10);
}
CASE(failed)
{
    struct iovec buffer = {block, SIZE};
    expect(write(NO_FILE, block, SIZE), -1);
    expect(send(NO_FILE, block, SIZE, 0), -1);
    expect(sendmsg(NO_FILE, &(struct msghdr){.msg_iov = &buffer, .msg_iovlen = 1}, 0), -1);
    expect(writev(NO_FILE, (void *)8, 1), -1);
}
CASE(cut_short) { expect(write(new_file(), block, SIZE), FILE_LIMIT); }
CASE(at_offset) { expect(pwrite(new_file(), block, SIZE, 100), FILE_LIMIT - 100); }
CASE(gathered)
{
    struct iovec buffers[] = {{block, 500}, {block, 0}, {block + 400, 5000}, {block + 9000, 50}};
    expect(writev(new_file(), buffers, 4), FILE_LIMIT);
}
// The second message is too long, which ends the call.
CASE(batched)
{
    struct iovec buffers[] = {{block, 30}, {block, SIZE}, {block + 100, 30}};
    struct mmsghdr messages[3] = {0};
    for (int i = 0; i < 3; i++)
        messages[i].msg_hdr = (struct msghdr){.msg_iov = &buffers[i], .msg_iovlen = 1};
    connect_by(SOCK_DGRAM);
    expect(sendmmsg(sockets[0], messages, 3, 0), 1);
}
// How much a socket takes depends on the kernel.
CASE(sent)
{
    connect_by(SOCK_STREAM);
    expect(setsockopt(sockets[0], SOL_SOCKET, SO_SNDBUF, &(int){8192}, sizeof(int)), 0);
    printf("%ld\n", (long)send(sockets[0], block, SIZE, 0));
}
// The kernel has read a path by the time that it finds no such file.
CASE(missing)
{
    *(volatile char *)block = '?';
    expect(open(block, O_RDONLY), -1);
}

int main(void)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_LIMIT, usual.rlim_max});
    cut_short(), at_offset(), gathered();
    setrlimit(RLIMIT_FSIZE, &usual);
    received(), truncated(), failed(), batched(), sent(), missing();
    return 0;
}
