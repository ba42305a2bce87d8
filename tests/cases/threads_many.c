// 200 short threads reuse thread ids and stacks; they are merged and inherit no stale frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" -pthread
// expect cpu: returns;work;burn 2100
// expect cpu: exits;nested;work;burn 4100
// expect cpu: exits;...;returns;... 0
// expect cpu: exits;...;exits;... 0
// expect cpu: main;...;work;burn 0
// expect cpu: main;burn 11
// expect cpu: burn 6211
// expect calls: returns 100
// expect calls: exits 100
#include <pthread.h>

#include "burn.h"

FN void work(long n) { burn(n); }
FN void nested(void)
{
    work(20);
    pthread_exit(0);
}
FN void *returns(void *arg)
{
    work(10);
    return arg;
}
FN void *exits(void *arg)
{
    nested();
    return arg;
}

int main(void)
{
    for (int round = 0; round < 50; round++) {
        pthread_t t[4];
        for (int i = 0; i < 4; i++)
            CHECK(pthread_create(&t[i], 0, (round + i) % 2 ? exits : returns, 0) == 0);
        for (int i = 0; i < 4; i++)
            pthread_join(t[i], 0);
    }
    burn(5);
}
