// Cleanup handlers of a thread that is cancelled in a busy loop run under their own functions.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// flags: --fair-sched=try
// expect cpu: worker;outer;inner;clean;burn 201
// expect cpu: worker;outer;clean;burn 401
// expect cpu: main;burn 11
// expect cpu: burn 613
#include <pthread.h>
#include <semaphore.h>

#include "burn.h"

static sem_t ready;
static long costs[] = {100, 200};

FN void clean(void *cost) { burn(*(long *)cost); }

FN void spin(void)
{
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, 0);
    sem_post(&ready);
    while (costs[0])
        BARRIER();
}

FN void inner(void)
{
    pthread_cleanup_push(clean, &costs[0]);
    spin();
    pthread_cleanup_pop(0);
}
FN void outer(void)
{
    pthread_cleanup_push(clean, &costs[1]);
    inner();
    pthread_cleanup_pop(0);
}
FN void *worker(void *arg)
{
    outer();
    return arg;
}

int main(void)
{
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, 0, worker, 0);
    sem_wait(&ready);
    pthread_cancel(thread);
    pthread_join(thread, 0);
    burn(5);
}
