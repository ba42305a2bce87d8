// Signals that are unblocked together, and a handler that interrupts itself.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;release;...;[signal SIGUSR1];first;burn 201
// expect cpu: main;release;...;[signal SIGUSR2];second;burn 401
// expect cpu: main;release;...;[signal *];queued;burn 1803
// expect cpu: main;release;burn 21
// expect cpu: main;[signal SIGHUP];again;burn 7
// expect cpu: main;[signal SIGHUP];again;[signal SIGHUP];again;burn 7
// expect cpu: main;[signal SIGHUP];again;[signal SIGHUP];again;[signal SIGHUP];again;burn 7
// expect cpu: main;burn 11
// expect cpu: burn 2458
#include <signal.h>
#include <unistd.h>

#include "burn.h"

static volatile int depth, handled;

FN void first(int sig)
{
    (void)sig;
    burn(100);
    handled++;
}
FN void second(int sig)
{
    (void)sig;
    burn(200);
    handled++;
}
FN void queued(int sig)
{
    (void)sig;
    burn(300);
    handled++;
}
FN void again(int sig)
{
    if (++depth < 3)
        SEND_SELF(sig);
    burn(3);
}

FN void release(const sigset_t *set)
{
    while (handled < 5)
        sigprocmask(SIG_UNBLOCK, set, 0);
    burn(10);
}

int main(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, 0);
    signal(SIGUSR1, first);
    signal(SIGUSR2, second);
    signal(SIGRTMIN + 1, queued);
    raise(SIGUSR1);
    raise(SIGUSR2);
    for (int i = 0; i < 3; i++)
        raise(SIGRTMIN + 1);
    release(&all);
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = again, .sa_flags = SA_NODEFER}, 0);
    SEND_SELF(SIGHUP);
    burn(5);
}
