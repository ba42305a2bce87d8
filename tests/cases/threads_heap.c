// Threads that interleave keep their own stacks, and one may free what another allocated.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// expect cpu: producer;spin;burn 2000010
// expect cpu: consumer;spin;burn 4000010
// expect cpu: main;burn 11
// expect cpu: burn 6000031
// expect alloc: producer;malloc 100100
// expect allocs: producer;malloc 100
// expect peak: producer;malloc 100100
// expect live: producer;malloc 10010
// expect alloc: consumer;... 0
#include <pthread.h>
#include <stdlib.h>

#include "burn.h"

static void *blocks[100];
static pthread_barrier_t both;

FN void spin(long n)
{
    for (int i = 0; i < 10; i++) {
        pthread_barrier_wait(&both);
        burn(n);
    }
}

FN void *producer(void *arg)
{
    for (int i = 0; i < 100; i++)
        blocks[i] = malloc(1001);
    spin(100000);
    return arg;
}

FN void *consumer(void *arg)
{
    spin(200000);
    for (int i = 0; i < 90; i++)
        free(blocks[i]);
    return arg;
}

int main(void)
{
    pthread_t p, c;
    pthread_barrier_init(&both, 0, 2);
    pthread_create(&p, 0, producer, 0);
    pthread_create(&c, 0, consumer, 0);
    pthread_join(p, 0);
    pthread_join(c, 0);
    burn(5);
}
