// Waits in known ways, and prints how long each took by its own clock: `NAME NANOSECONDS`.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../cases/burn.h"
#include "flamegrind.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t main_thread;
static int ends[2];

// Set just before a call blocks. Valgrind lets no other thread run until the call has begun.
static volatile int is_blocked;

static long long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

#define TIMED(function)                                                                            \
    do {                                                                                           \
        long long start = now();                                                                   \
        function();                                                                                \
        dprintf(1, #function " %lld\n", now() - start);                                            \
    } while (0)

INLINE void nap(void)
{
    usleep(100000);
}

FN void three_sleeps(void)
{
    for (int i = 0; i < 3; i++)
        nap();
}

static void nap_once_blocked(void)
{
    while (!is_blocked)
        usleep(1000);
    is_blocked = 0;
    nap();
}

static pthread_t start(void *(*function)(void *))
{
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, function, NULL));
    return thread;
}

FN void *contend(void *unused)
{
    is_blocked = 1;
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

FN void hold_mutex(void)
{
    pthread_mutex_lock(&mutex);
    pthread_t thread = start(contend);
    nap_once_blocked();
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
}

FN void handler(int signal)
{
    nap();
    CHECK(write(ends[1], &signal, 1) == 1);
}

FN void *interrupt(void *unused)
{
    nap_once_blocked();
    pthread_kill(main_thread, SIGUSR1);
    return unused;
}

FN void restarted(void)
{
    pthread_t thread = start(interrupt);
    char byte;
    is_blocked = 1;
    CHECK(read(ends[0], &byte, 1) == 1);
    pthread_join(thread, NULL);
}

FN void interrupted(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t thread = start(interrupt);
    is_blocked = 1;
    sigsuspend(&before);
    pthread_join(thread, NULL);
}

FN void *block_for_ever(void *unused)
{
    is_blocked = 1;
    pause();
    return unused;
}

FN void before_snapshot(void)
{
    start(block_for_ever);
    nap_once_blocked();
    FLAMEGRIND_SNAPSHOT("first");
}

FN void after_reset(void)
{
    FLAMEGRIND_RESET();
    nap();
    FLAMEGRIND_STOP();
}

FN void after_start(void)
{
    FLAMEGRIND_START();
    nap();
}

int main(void)
{
    main_thread = pthread_self();
    CHECK(!pipe(ends));
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    CHECK(syscall(9999) < 0);
    TIMED(three_sleeps);
    TIMED(hold_mutex);
    TIMED(restarted);
    TIMED(interrupted);
    TIMED(before_snapshot);
    TIMED(after_reset);
    nap();
    FLAMEGRIND_SNAPSHOT("second");
    TIMED(after_start);
    if (!fork())
        _exit(getppid() < 0);
    return wait(NULL) < 0;
}
