// A cancelled thread's destructors run under their own functions.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread $VARIANT
// variant blocked: -DWAIT='pause()'
// variant polling: -DWAIT='(pthread_testcancel(), sched_yield())'
// variant exit: -DWAIT='pthread_exit(PTHREAD_CANCELED)'
// only[polling]: native
// expect cpu: worker;outer;inner;Guard::~Guard;burn 402
// expect cpu: worker;outer;Guard::~Guard;burn 802
// expect cpu: at_thread_end;burn 1202
// expect cpu: worker;...;at_thread_end;... 0
// expect cpu: main;burn 11
// expect cpu: burn 2417
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "burn.h"

#ifndef WAIT
#define WAIT pause()
#endif

struct Guard {
    long cost;
    FN ~Guard() { burn(cost); }
};

static sem_t ready;
static pthread_key_t key;

FN void at_thread_end(void *) { burn(300); }
FN void inner()
{
    Guard guard{100};
    sem_post(&ready);
    for (;;)
        WAIT;
}
FN void outer()
{
    Guard guard{200};
    inner();
    burn(9999);
}
FN void *worker(void *)
{
    pthread_setspecific(key, &key);
    outer();
    return nullptr;
}

int main()
{
    sem_init(&ready, 0, 0);
    pthread_key_create(&key, at_thread_end);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, nullptr, worker, nullptr);
        sem_wait(&ready);
        usleep(10000);
        pthread_cancel(thread);
        CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    }
    burn(5);
}
