// Valgrind keeps the last real-time signal from the program, to end threads that are blocked. The
// socket raises that signal too, with another code. A thread that runs has it blocked, and finds it
// when Valgrind polls for signals. A thread in a system call takes it in a handler.
//
// The kernel resumes most calls after a handler. Those that give EINTR are made again here: woken
// after 300 ms, poll(files, 1, 1000) goes on as poll(files, 1, 700).
#include "tool/wake.h"

#include "tool/arch.h"
#include "tool/short_counts.h"

enum { ASYNC = 020000, CLOCK_MONOTONIC = 1, FUTEX_COMMAND = 127, ABSOLUTE_TIME = 1 }; // Linux's
enum { RECEIVE_TIMEOUT = 20, SEND_TIMEOUT = 21, IN_PROGRESS = 115 };
enum { MILLION = 1000000, BILLION = 1000000000 };

static void (*attend_to)(void); // NULL while no socket is watched
static void (*valgrinds_handler)(Int signal, vki_siginfo_t *info, void *context);
static volatile UInt wakes;

// A thread's register that holds a shortened timeout in place of the program's.
typedef struct {
    UWord *place, original;
    struct vki_timespec rest;
} shortened_timeout;

static shortened_timeout *timeouts; // by thread

static bool is_from_socket(const vki_siginfo_t *info)
{
    return info->si_signo == VG_(max_signal) && info->si_code > 0;
}

static void handle(Int signal, vki_siginfo_t *info, void *context)
{
    if (!is_from_socket(info)) {
        valgrinds_handler(signal, info, context);
        return;
    }
    ThreadId tid = VG_(lwpid_to_vgtid)(VG_(gettid)());
    VG_(acquire_BigLock)(tid, "flamegrind");
    wakes++;
    if (attend_to)
        attend_to();
    VG_(release_BigLock)(tid, FG_THREAD_IN_SYSTEM_CALL, "flamegrind");
}

Int __wrap_vgPlain_sigtimedwait_zero(const vki_sigset_t *set, vki_siginfo_t *info)
{
    if (!attend_to)
        return __real_vgPlain_sigtimedwait_zero(set, info);
    vki_sigset_t wider = *set;
    VG_(sigaddset)(&wider, VG_(max_signal));
    // The next action can come while one is carried out.
    Int signal;
    while ((signal = __real_vgPlain_sigtimedwait_zero(&wider, info)) > 0 && is_from_socket(info))
        if (attend_to)
            attend_to();
    return signal == VG_(max_signal) && !VG_(sigismember)(set, signal) ? 0 : signal;
}

// A relative timeout that the kernel does not count down itself, as it does those of select.
typedef struct {
    UWord *place; // its register, or NULL if the call has none
    bool is_milliseconds;
} call_timeout;

static call_timeout find_timeout(Word number, VexGuestArchState *guest)
{
    static const struct {
        Word number;
        unsigned argument;
        bool is_milliseconds;
    } calls[] = {
        {__NR_nanosleep, 0, false},  {__NR_clock_nanosleep, 2, false},
        {__NR_futex, 3, false},      {__NR_rt_sigtimedwait, 2, false},
        {__NR_epoll_pwait, 3, true}, {__NR_io_getevents, 4, false},
        {FG_EPOLL_PWAIT2, 3, false},
#ifdef __NR_poll
        {__NR_poll, 2, true},        {__NR_epoll_wait, 3, true},
#endif
#ifdef __NR_semtimedop
        {__NR_semtimedop, 3, false},
#endif
    };
    UWord *arguments[] = {FG_SYSTEM_CALL_ARGUMENTS};
    UWord kind = *arguments[1];
    if ((number == __NR_futex && (kind & FUTEX_COMMAND) != VKI_FUTEX_WAIT) ||
        (number == __NR_clock_nanosleep && kind & ABSOLUTE_TIME))
        return (call_timeout){0};
    // The kernel counts down a sleep that stores its remainder over its length, as sleep() does.
    if ((number == __NR_nanosleep && *arguments[0] == *arguments[1]) ||
        (number == __NR_clock_nanosleep && *arguments[2] == *arguments[3]))
        return (call_timeout){0};
    for (size_t i = 0; i < FG_COUNT_OF(calls); i++) {
        UWord *place = arguments[calls[i].argument];
        if (calls[i].number == number && (calls[i].is_milliseconds ? (Int)*place > 0 : *place != 0))
            return (call_timeout){place, calls[i].is_milliseconds};
    }
    return (call_timeout){0};
}

static Long nanoseconds_now(void)
{
    struct vki_timespec now;
    FG_SYSCALL(clock_gettime, CLOCK_MONOTONIC, (UWord)&now);
    return (Long)now.tv_sec * BILLION + now.tv_nsec;
}

// The kernel has just read the timeout, so it is valid.
static void shorten(call_timeout timeout, Long elapsed)
{
    shortened_timeout *own = &timeouts[VG_(lwpid_to_vgtid)(VG_(gettid)())];
    if (!own->place)
        *own = (shortened_timeout){timeout.place, *timeout.place, {0}};
    if (timeout.is_milliseconds) {
        *own->place = (UWord)FG_MAX((Int)own->original - elapsed / MILLION, 0);
        return;
    }
    const struct vki_timespec *whole = (const struct vki_timespec *)own->original;
    Long nanoseconds = whole->tv_nsec - elapsed % BILLION;
    Long seconds = whole->tv_sec - elapsed / BILLION - (nanoseconds < 0);
    own->rest = (struct vki_timespec){0};
    if (seconds >= 0)
        own->rest = (struct vki_timespec){(Word)seconds, (Word)((nanoseconds + BILLION) % BILLION)};
    *own->place = (UWord)&own->rest;
}

static void restore_timeout(ThreadId tid)
{
    if (timeouts && timeouts[tid].place) {
        *timeouts[tid].place = timeouts[tid].original;
        timeouts[tid].place = NULL;
    }
}

// A socket's own timeout starts afresh with each call, so frequent wakes would keep it from ever
// ending. Returns the call's result if that much time has passed, and otherwise 0.
static Word expire_socket(Word number, VexGuestArchState *guest, Long elapsed)
{
    static const struct {
        Word number;
        UWord option;
    } calls[] = {
        {__NR_read, RECEIVE_TIMEOUT},     {__NR_readv, RECEIVE_TIMEOUT},
        {__NR_recvfrom, RECEIVE_TIMEOUT}, {__NR_recvmsg, RECEIVE_TIMEOUT},
        {__NR_recvmmsg, RECEIVE_TIMEOUT}, {__NR_accept4, RECEIVE_TIMEOUT},
        {__NR_write, SEND_TIMEOUT},       {__NR_writev, SEND_TIMEOUT},
        {__NR_sendto, SEND_TIMEOUT},      {__NR_sendmsg, SEND_TIMEOUT},
        {__NR_sendmmsg, SEND_TIMEOUT},    {__NR_sendfile, SEND_TIMEOUT},
        {__NR_connect, SEND_TIMEOUT},
#ifdef __NR_accept
        {__NR_accept, RECEIVE_TIMEOUT},
#endif
    };
    UWord *arguments[] = {FG_SYSTEM_CALL_ARGUMENTS};
    struct vki_timeval limit = {0};
    UInt size = sizeof limit;
    for (size_t i = 0; i < FG_COUNT_OF(calls); i++)
        if (calls[i].number == number)
            FG_SYSCALL(getsockopt, *arguments[0], VKI_SOL_SOCKET, calls[i].option, (UWord)&limit,
                       (UWord)&size);
    Long microseconds = (Long)limit.tv_sec * MILLION + limit.tv_usec;
    if (!microseconds || elapsed / 1000 < microseconds)
        return 0;
    return number == __NR_connect ? -IN_PROGRESS : -VKI_EAGAIN;
}

static UWord call_through_wakes(Word number, VexGuestArchState *guest, const vki_sigset_t *mask,
                                const vki_sigset_t *mask_after, Word size)
{
    UWord number_or_argument = guest->FG_RESULT;
    call_timeout timeout = find_timeout(number, guest);
    Long start = timeout.place ? nanoseconds_now() : 0;
    for (;;) {
        UInt wakes_before = wakes;
        UWord error =
            __real_vgModuleLocal_do_syscall_for_client_WRK(number, guest, mask, mask_after, size);
        Word result = (Word)guest->FG_RESULT;
        if (!error && number == __NR_rt_sigtimedwait && result == VG_(max_signal))
            handle((Int)result, &(vki_siginfo_t){.si_signo = (Int)result, .si_code = 1}, NULL);
        else if (error || result != -VKI_EINTR || wakes == wakes_before || number == __NR_close)
            return error;
        guest->FG_RESULT = number_or_argument;
        Long now = nanoseconds_now();
        start = start ? start : now; // other calls are timed from their first wake
        if (timeout.place)
            shorten(timeout, now - start);
        else if ((result = expire_socket(number, guest, now - start))) {
            guest->FG_RESULT = (UWord)result;
            return 0;
        }
    }
}

// It runs without Valgrind's lock. A signal that is the program's does not return here.
UWord __wrap_vgModuleLocal_do_syscall_for_client_WRK(Word number, VexGuestArchState *guest,
                                                     const vki_sigset_t *mask,
                                                     const vki_sigset_t *mask_after, Word size)
{
    UWord number_or_argument = guest->FG_RESULT;
    for (bool is_first = true;; is_first = false) {
        UInt wakes_before = wakes;
        UWord error = call_through_wakes(number, guest, mask, mask_after, size);
        if (error || (is_first && wakes == wakes_before))
            return error;
        Word result = (Word)guest->FG_RESULT;
        guest->FG_RESULT = number_or_argument;
        if (!fg_short_counts_go_on(number, guest, result, wakes != wakes_before))
            return 0;
    }
}

// A signalfd for all signals must not read this one.
void fg_wake_after_system_call(ThreadId tid, UInt number, const UWord *arguments, SysRes result)
{
    restore_timeout(tid);
    fg_short_counts_end(tid, sr_isError(result) ? 0 : (Word)sr_Res(result));
    if (number != __NR_signalfd4 || sr_isError(result))
        return;
    vki_sigset_t set = *(const vki_sigset_t *)arguments[1];
    VG_(sigdelset)(&set, VG_(max_signal));
    FG_SYSCALL(signalfd4, sr_Res(result), (UWord)&set, sizeof set, 0);
}

static void install_handler(void)
{
    timeouts = VG_(calloc)("flamegrind", VG_N_THREADS, sizeof *timeouts);
    fg_short_counts_start();
    vki_sigaction_toK_t action;
    FG_SYSCALL(rt_sigaction, (UWord)VG_(max_signal), 0, (UWord)&action, sizeof action.sa_mask);
    valgrinds_handler = (__typeof__(valgrinds_handler))(void (*)(void))action.ksa_handler;
    action.ksa_handler = (__typeof__(action.ksa_handler))(void (*)(void))handle;
    action.sa_flags |= VKI_SA_RESTART;
    FG_SYSCALL(rt_sigaction, (UWord)VG_(max_signal), (UWord)&action, 0, sizeof action.sa_mask);
}

void fg_wake_watch(Int socket, void (*attend)(void))
{
    if (!timeouts)
        install_handler();
    attend_to = attend;
    bool is_aimed = FG_SYSCALL(fcntl, (UWord)socket, VKI_F_SETSIG, (UWord)VG_(max_signal)) >= 0 &&
                    FG_SYSCALL(fcntl, (UWord)socket, VKI_F_SETOWN, (UWord)VG_(getpid)()) >= 0;
    FG_SYSCALL(fcntl, (UWord)socket, VKI_F_SETFL, VKI_O_NONBLOCK | (is_aimed ? ASYNC : 0));
}

void fg_wake_unwatch(Int socket)
{
    FG_SYSCALL(fcntl, (UWord)socket, VKI_F_SETFL, VKI_O_NONBLOCK);
    attend_to = NULL;
    fg_discard_signal(VG_(max_signal));
}

static void interrupt(ThreadId tid)
{
    restore_timeout(tid);
    fg_short_counts_end(tid, 0);
}

const fg_hooks fg_wake_hooks = {.interrupt = interrupt};
