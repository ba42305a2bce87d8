// However the process ends, what its other threads did is kept.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread -DEND="$VARIANT"
// only: native
// variant exit: exit(0)
// variant abort: abort()
// variant exec: execl(program, program, NULL)
// exit[abort]: 134
// expect cpu: main;stay;burn 201
// expect cpu: main;stay;spliced_[i] 11
// expect cpu: idler;stay;burn 401
// expect cpu: idler;stay;spliced_[i] 11
// expect cpu: ender;burn 601
// expect cpu: burn 1203
// expect live: idler;stay;malloc 200
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

#ifndef END
#define END exit(0)
#endif

const char *program = "/bin/true";
static pthread_barrier_t all;

INLINE void spliced(void) { __asm__ volatile(NOPS(11) : : : "memory"); }

FN void stay(long n)
{
    burn(n);
    KEEP(malloc(n));
    spliced();
    pthread_barrier_wait(&all);
    pause();
}

FN void *idler(void *arg)
{
    stay(200);
    return arg;
}
FN void *ender(void *arg)
{
    pthread_barrier_wait(&all);
    burn(300);
    END;
    return arg;
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&all, 0, 3);
    pthread_create(&thread, 0, idler, 0);
    pthread_create(&thread, 0, ender, 0);
    stay(100);
}
