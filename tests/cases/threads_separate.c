// With --separate-threads each thread has a root of its own, though ids are reused.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// flags: --separate-threads=yes
// expect cpu: ^;[thread 1*];...;main;burn 11
// expect cpu: ^;[thread 2 worker-1];...;worker;burn 201
// expect cpu: ^;[thread 3 worker-2];...;worker;burn 401
// expect cpu: ^;[thread 4 a:b];...;worker;burn 601
// expect cpu: burn 1214
// expect alloc: ^;[thread 3 worker-2];...;worker;malloc 200
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>

#include "burn.h"

static struct job {
    const char *name;
    long cost;
} jobs[] = {{"worker-1", 100}, {"worker-2", 200}, {"a;b", 300}};

FN void *worker(void *arg)
{
    const struct job *job = arg;
    pthread_setname_np(pthread_self(), job->name);
    burn(job->cost);
    free(malloc(job->cost));
    return 0;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        CHECK(!pthread_create(&thread, 0, worker, &jobs[i]) && !pthread_join(thread, 0));
    }
    burn(5);
}
