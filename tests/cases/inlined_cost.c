// Inlined code has its own instructions, in each context: callers, recursion levels and threads.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" -pthread $VARIANT
// variant plain:
// variant discarded: -DDISCARD
// only[discarded]: native
// expect cpu: main;left;host;outer_[i] 30
// expect cpu: main;left;host;outer_[i];inner_[i] 300
// expect cpu: main;right;host;outer_[i] 60
// expect cpu: main;right;host;outer_[i];inner_[i] 600
// expect cpu: main;right;host;inner_[i] 600
// expect cpu: main;down;inner_[i] 200
// expect cpu: main;down;step_[i];down;inner_[i] 200
// expect cpu: main;down;step_[i];down;step_[i];down;inner_[i] 200
// expect cpu: one;host;inner_[i] 5000000
// expect cpu: two;host;inner_[i] 7000000
#include <pthread.h>

#include "burn.h"

#ifdef DISCARD
#include <valgrind/valgrind.h>
#else
#define VALGRIND_DISCARD_TRANSLATIONS(start, size) BARRIER()
#endif

INLINE void inner(void) { __asm__ volatile(NOPS(100) : : : "memory"); }

INLINE void outer(void)
{
    __asm__ volatile(NOPS(4) : : : "memory");
    inner();
    __asm__ volatile(NOPS(6) : : : "memory");
}

FN void host(void)
{
    outer();
    inner();
}
FN void left(void) { host(); }
FN void right(void)
{
    host();
    VALGRIND_DISCARD_TRANSLATIONS(host, 1024);
    host();
}

void down(int depth);
INLINE void step(int depth) { down(depth - 1); }
FN void down(int depth)
{
    inner();
    if (depth)
        step(depth);
    inner();
    __asm__ volatile(NOPS(1)); // or the debug info may give the return to inner
}

FN void *one(void *arg)
{
    for (int i = 0; i < 50000; i++)
        host();
    return arg;
}
FN void *two(void *arg)
{
    for (int i = 0; i < 70000; i++)
        host();
    return arg;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        left();
        right();
    }
    down(2);
    pthread_t threads[2];
    pthread_create(&threads[0], 0, one, 0);
    pthread_create(&threads[1], 0, two, 0);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
}
