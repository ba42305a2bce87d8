// Two threads are inside malloc at once, and one gets the block that the other's realloc gave up.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// expect alloc: main;slow;malloc 1001
// expect alloc: other;quick;malloc 2002
// expect alloc: main;grow;realloc 3003
// expect live: main;slow;malloc 0
// expect live: other;quick;malloc 2002
// expect live: main;grow;realloc 3003
// expect live: other;take_over;malloc 4004
// expect peak: main;slow;malloc 0
// expect peak: other;take_over;malloc 4004
#include <pthread.h>

#include "own_malloc.h"

static pthread_barrier_t both;

static void let_other_run(void)
{
    pthread_barrier_wait(&both);
    pthread_barrier_wait(&both);
}
static void in_malloc(size_t size)
{
    if (size == 1001)
        let_other_run();
}
static void in_realloc(void *old)
{
    next_block = old;
    let_other_run();
}

FN void *slow(void) { return malloc(1001); }
FN void quick(void) { KEEP(malloc(2002)); }
FN void grow(void *p) { KEEP(realloc(p, 3003)); }
FN void take_over(void) { KEEP(malloc(4004)); }

FN void *other(void *arg)
{
    pthread_barrier_wait(&both);
    quick();
    let_other_run();
    take_over();
    pthread_barrier_wait(&both);
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&both, 0, 2);
    pthread_create(&thread, 0, other, 0);
    grow(slow());
    pthread_join(thread, 0);
}
