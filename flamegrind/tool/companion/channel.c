#include "tool/companion/channel.h"

// Linux's, where Valgrind's headers do not have them for every platform.
enum { STREAM = 1, NO_SIGNAL = 0x4000, PASS_CREDENTIALS = 16 };

#if defined(VGA_x86)
enum { CALL_socketpair = 8, CALL_setsockopt = 14, CALL_sendmsg = 16 };
#define SOCKET_CALL(name, ...) FG_SYSCALL(socketcall, CALL_##name, (UWord)(UWord[]){__VA_ARGS__})
#else
#define SOCKET_CALL FG_SYSCALL
#endif

bool fg_channel_open_pair(Int ends[2])
{
    if (SOCKET_CALL(socketpair, VKI_AF_UNIX, STREAM, 0, (UWord)ends) < 0) {
        ends[0] = ends[1] = -1;
        return false;
    }
    return true;
}

bool fg_channel_open_lasting(Int ends[2])
{
    if (!fg_channel_open_pair(ends))
        return false;
    ends[0] = VG_(safe_fd)(ends[0]);
    Int is_on = 1;
    SOCKET_CALL(setsockopt, (UWord)ends[1], VKI_SOL_SOCKET, PASS_CREDENTIALS, (UWord)&is_on,
                sizeof is_on);
    return true;
}

void fg_channel_close(Int *socket)
{
    if (*socket >= 0)
        VG_(close)(*socket);
    *socket = -1;
}

static bool send_with_files(Int socket, const char *bytes, size_t length, const Int *files,
                            size_t file_count)
{
    struct {
        struct vki_cmsghdr header;
        Int files[FG_QUESTION_FILES];
    } control = {
        {sizeof control.header + file_count * sizeof *files, VKI_SOL_SOCKET, VKI_SCM_RIGHTS}, {0}};
    FG_ASSERT(file_count <= FG_QUESTION_FILES);
    for (size_t i = 0; i < file_count; i++)
        control.files[i] = files[i];
    struct vki_iovec rest = {(void *)bytes, length};
    struct vki_msghdr message = {.msg_iov = &rest, .msg_iovlen = 1, .msg_control = &control};
    message.msg_controllen = file_count ? control.header.cmsg_len : 0;
    while (rest.iov_len) {
        Word sent = SOCKET_CALL(sendmsg, (UWord)socket, (UWord)&message, NO_SIGNAL);
        if (sent == -VKI_EINTR)
            continue;
        if (sent <= 0)
            return false;
        rest = (struct vki_iovec){(char *)rest.iov_base + sent, rest.iov_len - (size_t)sent};
        message.msg_controllen = 0;
    }
    return true;
}

bool fg_channel_send(Int socket, const void *bytes, size_t length)
{
    return send_with_files(socket, bytes, length, NULL, 0);
}

// In one piece, which wakes the companion once.
bool fg_channel_ask(Int socket, fg_question question, const fg_chars *texts, const Int *files,
                    size_t file_count)
{
    static fg_chars whole;
    question.text_length = texts ? (uint32_t)texts->count : 0;
    whole.count = 0;
    fg_chars_append(&whole, (const char *)&question, sizeof question);
    if (texts)
        fg_chars_append(&whole, texts->items, texts->count);
    return send_with_files(socket, whole.items, whole.count, files, file_count);
}

static bool receive(Int socket, char *bytes, size_t length)
{
    while (length) {
        Word received = FG_SYSCALL(read, (UWord)socket, (UWord)bytes, length);
        if (received == -VKI_EINTR)
            continue;
        if (received <= 0)
            return false;
        bytes += received;
        length -= (size_t)received;
    }
    return true;
}

bool fg_channel_hear(Int socket, fg_chars *answer)
{
    uint64_t length = 0;
    if (!receive(socket, (char *)&length, sizeof length))
        return false;
    FG_RESIZE(answer, (size_t)length);
    return receive(socket, answer->items, answer->count);
}
