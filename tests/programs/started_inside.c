// A fiber and a process that start inside a region and outlive it, and a pool that is older.
#include <callgrind.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "../cases/burn.h"

static ucontext_t home, away;
static sem_t asked, answered;
static long job;

FN void fiber(void)
{
    burn(1);
    swapcontext(&away, &home);
    burn(2);
}

FN void *pool(void *unused)
{
    while (!sem_wait(&asked)) {
        burn(job);
        sem_post(&answered);
    }
    return unused;
}

static void delegate(long turns)
{
    job = turns;
    CHECK(!sem_post(&asked) && !sem_wait(&answered));
}

FN pid_t region(void)
{
    swapcontext(&home, &away);
    delegate(40000);
    return fork();
}

int main(int argc, char **argv)
{
    static char stack[1 << 16];
    pthread_t thread;
    CHECK(!sem_init(&asked, 0, 0) && !sem_init(&answered, 0, 0) && !getcontext(&away));
    CHECK(!pthread_create(&thread, NULL, pool, argv));
    away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    away.uc_link = &home;
    makecontext(&away, fiber, 0);
    delegate(100);
    if (argc > 1)
        CALLGRIND_TOGGLE_COLLECT;
    if (!region()) {
        burn(8);
        return 0;
    }
    if (argc > 1)
        CALLGRIND_TOGGLE_COLLECT;
    swapcontext(&home, &away);
    delegate(200);
    burn(16);
    wait(NULL);
    return 0;
}
