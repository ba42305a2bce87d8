// Stops and starts collection while other stacks are suspended, and from odd places.
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "../cases/burn.h"
#include "flamegrind.h"

static ucontext_t home, away;
static pthread_barrier_t meeting;

FN void fiber(void)
{
    burn(1);
    swapcontext(&away, &home);
    burn(2);
    swapcontext(&away, &home);
    burn(4);
    FLAMEGRIND_STOP();
}

FN void *thread(void *unused)
{
    burn(16);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    burn(32);
    FLAMEGRIND_STOP();
    return unused;
}

FN void handler(int signal)
{
    burn(signal);
    FLAMEGRIND_START();
    burn(128);
    BARRIER();
}

FN void signalled(void)
{
    SEND_SELF(SIGUSR1);
    burn(256);
    BARRIER();
}

int main(void)
{
    static char stack[1 << 16];
    getcontext(&away);
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    away.uc_link = &home;
    makecontext(&away, fiber, 0);
    swapcontext(&home, &away);
    FLAMEGRIND_STOP();
    swapcontext(&home, &away);
    FLAMEGRIND_START();
    swapcontext(&home, &away);
    burn(1000);

    pthread_t other;
    pthread_barrier_init(&meeting, NULL, 2);
    CHECK(!pthread_create(&other, NULL, thread, NULL));
    pthread_barrier_wait(&meeting);
    FLAMEGRIND_START();
    burn(8);
    pthread_barrier_wait(&meeting);
    pthread_join(other, NULL);
    burn(64);

    signal(SIGUSR1, handler);
    signalled();
    return 0;
}
