// The same call is made again for each buffer that is left. Woken after 7 bytes,
// writev(fd, {{a, 5}, {b, 5}, {c, 5}}, 3) goes on with {{b + 2, 3}} and {{c, 5}}, and returns 15.
#include "tool/short_counts.h"

#include "tool/arch.h"

enum { PEEK = 0x2, WAIT_FOR_ALL = 0x100 }; // Linux's flags

typedef struct {
    VexGuestArchState *guest;              // NULL unless a call is being finished
    UWord second, third, next_instruction; // the registers as the program gave them
    Word number;
    UWord *data, *count; // the arguments that say what is to be moved
    UWord socket_arguments[6];
    const struct vki_iovec *buffers;
    size_t buffer_count, done;
    struct vki_iovec only_buffer, piece;
    struct vki_msghdr message;
} progress;

static progress *threads;

void fg_short_counts_start(void)
{
    threads = VG_(calloc)("flamegrind", VG_N_THREADS, sizeof *threads);
}

static bool waits_for_all(UWord socket, UWord flags)
{
    Int type = 0;
    UInt size = sizeof type;
    FG_SYSCALL(getsockopt, socket, VKI_SOL_SOCKET, VKI_SO_TYPE, (UWord)&type, (UWord)&size);
    return (flags & (WAIT_FOR_ALL | PEEK)) == WAIT_FOR_ALL && type == VKI_SOCK_STREAM;
}

// On x86 one call stands for all those of sockets, and has their arguments in memory. Makes it use
// a copy of them.
static void unwrap_socket_call(progress *own, UWord **arguments)
{
#ifdef __NR_socketcall
    static const struct {
        UWord call, count;
        Word number;
    } calls[] = {{VKI_SYS_SEND, 4, __NR_sendto},
                 {VKI_SYS_SENDTO, 6, __NR_sendto},
                 {VKI_SYS_RECV, 4, __NR_recvfrom},
                 {VKI_SYS_RECVFROM, 6, __NR_recvfrom},
                 {VKI_SYS_SENDMSG, 3, __NR_sendmsg}};
    for (size_t i = 0; own->number == __NR_socketcall && i < FG_COUNT_OF(calls); i++) {
        if (calls[i].call != *arguments[0])
            continue;
        own->number = calls[i].number;
        fg_copy(own->socket_arguments, (const void *)own->second, calls[i].count * sizeof(UWord));
        *arguments[1] = (UWord)own->socket_arguments;
        for (size_t j = 0; j < 4; j++)
            arguments[j] = &own->socket_arguments[j];
    }
#else
    (void)own, (void)arguments;
#endif
}

// The kernel has just read the arguments, so they are valid. Other calls get no buffers.
static void begin(progress *own, Word number, VexGuestArchState *guest)
{
    UWord *arguments[] = {FG_SYSTEM_CALL_ARGUMENTS};
    *own = (progress){guest, *arguments[1], *arguments[2], guest->FG_IP, .number = number};
    unwrap_socket_call(own, arguments);
    own->data = arguments[1];
    own->count = arguments[2];
    if (own->number == __NR_writev) {
        own->buffers = (const struct vki_iovec *)*own->data;
        own->buffer_count = *own->count;
    } else if (own->number == __NR_sendmsg) {
        own->buffers = ((const struct vki_msghdr *)*own->data)->msg_iov;
        own->buffer_count = ((const struct vki_msghdr *)*own->data)->msg_iovlen;
    } else if (own->number == __NR_write || own->number == __NR_sendto ||
               (own->number == __NR_recvfrom && waits_for_all(*arguments[0], *arguments[3]))) {
        own->only_buffer = (struct vki_iovec){(void *)*own->data, *own->count};
        own->buffers = &own->only_buffer;
        own->buffer_count = 1;
    }
}

static bool find_piece(progress *own)
{
    size_t skipped = own->done;
    for (size_t i = 0; i < own->buffer_count; skipped -= own->buffers[i++].iov_len) {
        struct vki_iovec buffer = own->buffers[i];
        if (skipped < buffer.iov_len) {
            own->piece =
                (struct vki_iovec){(char *)buffer.iov_base + skipped, buffer.iov_len - skipped};
            return true;
        }
    }
    return false;
}

// A message's address and control data have gone with its first byte.
static void ask_for_piece(progress *own)
{
    if (own->number == __NR_sendmsg) {
        own->message = (struct vki_msghdr){.msg_iov = &own->piece, .msg_iovlen = 1};
        *own->data = (UWord)&own->message;
    } else if (own->number == __NR_writev) {
        *own->data = (UWord)&own->piece;
        *own->count = 1;
    } else {
        *own->data = (UWord)own->piece.iov_base;
        *own->count = own->piece.iov_len;
    }
}

bool fg_short_counts_go_on(Word number, VexGuestArchState *guest, Word result, bool was_woken)
{
    ThreadId tid = VG_(lwpid_to_vgtid)(VG_(gettid)());
    progress *own = &threads[tid];
    if (!own->guest && result <= 0) {
        guest->FG_RESULT = (UWord)result;
        return false;
    }
    if (!own->guest)
        begin(own, number, guest);
    own->done += (size_t)FG_MAX(result, 0);
    if (result > 0 && (was_woken || (size_t)result == own->piece.iov_len) && find_piece(own)) {
        ask_for_piece(own);
        return true;
    }
    fg_short_counts_end(tid, 0);
    return false;
}

// Valgrind may have moved the instruction pointer back, to make the call again after the handler.
void fg_short_counts_end(ThreadId tid, Word more)
{
    progress *own = threads ? &threads[tid] : NULL;
    if (!own || !own->guest)
        return;
    VexGuestArchState *guest = own->guest;
    UWord *arguments[] = {FG_SYSTEM_CALL_ARGUMENTS};
    *arguments[1] = own->second;
    *arguments[2] = own->third;
    guest->FG_IP = own->next_instruction;
    guest->FG_RESULT = own->done + (size_t)more;
    own->guest = NULL;
}
