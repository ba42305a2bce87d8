// Valgrind announces all that a call may read before it is made, and for some calls all that it may
// have written. So the buffers of a call that moves data are held back until its result is known:
// if writev(fd, {{a, 5}, {b, 5}, {c, 5}}, 3) returns 7, it has read all of a and 2 bytes of b.
// Anything else, such as a path or the array of buffers, counts as it is announced.
#include "tool/bytes/kernel_use.h"

#include "tool/arch.h"
#include "tool/bytes/use.h"
#include "tool/state.h"

enum { MOST_BUFFERS = 1024 }; // Linux's limit, in an array and for a batch of messages

typedef enum { BYTES, VECTOR, MESSAGE, MESSAGES } data_shape;

typedef struct {
    UInt number;
    UInt socket_call; // its number within x86's socketcall, or 0
    data_shape shape;
    unsigned data, count; // positions among the arguments
} moving_call;

// For read, readv, recvmsg and the like, Valgrind heeds the result itself.
static const moving_call moving_calls[] = {
    {__NR_write, 0, BYTES, 1, 2},
    {__NR_pwrite64, 0, BYTES, 1, 2},
    {__NR_writev, 0, VECTOR, 1, 2},
    {__NR_pwritev, 0, VECTOR, 1, 2},
    {__NR_pwritev2, 0, VECTOR, 1, 2},
    {__NR_vmsplice, 0, VECTOR, 1, 2},
    {__NR_process_vm_writev, 0, VECTOR, 1, 2},
    {__NR_sendto, VKI_SYS_SENDTO, BYTES, 1, 2},
    {__NR_sendto, VKI_SYS_SEND, BYTES, 1, 2},
    {__NR_sendmsg, VKI_SYS_SENDMSG, MESSAGE, 1, 0},
    {__NR_sendmmsg, VKI_SYS_SENDMMSG, MESSAGES, 1, 2},
    {__NR_recvfrom, VKI_SYS_RECVFROM, BYTES, 1, 2},
    {__NR_recvfrom, VKI_SYS_RECV, BYTES, 1, 2},
    {__NR_mq_timedreceive, 0, BYTES, 1, 2},
    {__NR_getrandom, 0, BYTES, 0, 1},
    {__NR_sched_getaffinity, 0, BYTES, 2, 1},
};

typedef struct {
    Addr start;
    SizeT size;
    bool is_write;
} data_buffer;

typedef struct {
    FG_ARRAY(data_buffer) buffers;   // in the order in which they are announced, and moved
    size_t announced;                // how many of them
    const struct vki_mmsghdr *batch; // if the result counts these messages, and not bytes
} call_in_progress;

static call_in_progress *threads; // by ThreadId

static void add_buffer(call_in_progress *call, Addr start, SizeT size)
{
    if (size)
        FG_PUSH(&call->buffers, (data_buffer){start, size, false});
}

static void add_vector(call_in_progress *call, const struct vki_iovec *vector, UWord count)
{
    for (size_t i = 0; i < FG_MIN(count, (UWord)MOST_BUFFERS); i++)
        if (fg_client_can_read((Addr)&vector[i], sizeof *vector))
            add_buffer(call, (Addr)vector[i].iov_base, vector[i].iov_len);
}

static void add_message(call_in_progress *call, const struct vki_msghdr *message)
{
    if (fg_client_can_read((Addr)message, sizeof *message))
        add_vector(call, message->msg_iov, message->msg_iovlen);
}

// On x86 one call stands for all those of sockets, and has their arguments in memory.
static const moving_call *find_call(UInt number, const UWord **arguments)
{
    UWord socket_call = 0;
#ifdef __NR_socketcall
    if (number == __NR_socketcall && fg_client_can_read((*arguments)[1], 3 * sizeof(UWord))) {
        socket_call = (*arguments)[0];
        *arguments = (const UWord *)(*arguments)[1];
    }
#else
    (void)arguments;
#endif
    for (size_t i = 0; i < FG_COUNT_OF(moving_calls); i++)
        if (socket_call ? moving_calls[i].socket_call == socket_call
                        : moving_calls[i].number == number)
            return &moving_calls[i];
    return NULL;
}

void fg_kernel_use_begin(UInt number, const UWord *arguments)
{
    if (!threads)
        return;
    call_in_progress *call = &threads[VG_(get_running_tid)()];
    call->buffers.count = call->announced = 0;
    call->batch = NULL;
    const moving_call *known = find_call(number, &arguments);
    if (!known)
        return;
    UWord data = arguments[known->data], count = arguments[known->count];
    switch (known->shape) {
    case BYTES:
        add_buffer(call, data, count);
        break;
    case VECTOR:
        add_vector(call, (const struct vki_iovec *)data, count);
        break;
    case MESSAGE:
        add_message(call, (const struct vki_msghdr *)data);
        break;
    case MESSAGES:
        call->batch = (const struct vki_mmsghdr *)data;
        for (size_t i = 0; i < FG_MIN(count, (UWord)MOST_BUFFERS); i++)
            add_message(call, &call->batch[i].msg_hdr);
        break;
    }
}

static void count_access(Addr start, SizeT size, bool is_write)
{
    if (is_write || fg_client_can_read(start, size))
        fg_use_access(start, size, is_write);
}

static void announce(ThreadId tid, Addr start, SizeT size, bool is_write)
{
    call_in_progress *call = &threads[tid];
    data_buffer *next =
        call->announced < call->buffers.count ? &call->buffers.items[call->announced] : NULL;
    if (next && next->start == start && next->size == size) {
        next->is_write = is_write;
        call->announced++;
    } else {
        count_access(start, size, is_write);
    }
}

// The result is taken from its register, which has the sum for a call that short_counts.c finished.
static SizeT bytes_moved(const call_in_progress *call, ThreadId tid)
{
    SizeT result = (SizeT)FG_MAX((Word)fg_state_guest(tid)->FG_RESULT, 0), sum = 0;
    if (!call->batch)
        return result;
    for (size_t i = 0; i < result; i++)
        if (fg_client_can_read((Addr)&call->batch[i], sizeof *call->batch))
            sum += call->batch[i].msg_len;
    return sum;
}

void fg_kernel_use_end(ThreadId tid)
{
    if (!threads)
        return;
    call_in_progress *call = &threads[tid];
    SizeT left = call->announced ? bytes_moved(call, tid) : 0;
    for (size_t i = 0; left && i < call->announced; i++) {
        data_buffer buffer = call->buffers.items[i];
        SizeT size = FG_MIN(buffer.size, left);
        count_access(buffer.start, size, buffer.is_write);
        left -= size;
    }
    call->buffers.count = call->announced = 0;
}

static void kernel_reads(CorePart part, ThreadId tid, const HChar *what, Addr start, SizeT size)
{
    (void)what;
    if (part == Vg_CoreSysCall)
        announce(tid, start, size, false);
}

static void kernel_reads_text(CorePart part, ThreadId tid, const HChar *what, Addr start)
{
    Addr end = start;
    while (fg_client_can_read(end, 1) && *(const char *)end++) {
    }
    kernel_reads(part, tid, what, start, end - start);
}

static void kernel_writes(CorePart part, ThreadId tid, Addr start, SizeT size)
{
    if (part == Vg_CoreSysCall)
        announce(tid, start, size, true);
}

void fg_kernel_use_start(void)
{
    threads = fg_host_allocate(VG_N_THREADS * sizeof *threads);
    VG_(track_pre_mem_read)(kernel_reads);
    VG_(track_pre_mem_read_asciiz)(kernel_reads_text);
    VG_(track_post_mem_write)(kernel_writes);
}
