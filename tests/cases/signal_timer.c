// Signals that arrive at any moment, in calls, stubs and allocators, move no cost.
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;work;jumper;leaf;burn 2100000
// expect cpu: main;work;spliced_[i] 1100000
// expect cpu: main;...;[signal SIGALRM];handler;tick;burn 4020
// expect cpu: burn 2104020
// expect calls: main;work;jumper;leaf 100000
// expect alloc: main;work;malloc 10100000
// expect live: main;work;... 0
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#include "burn.h"

static volatile int ticks;

FN void tick(void)
{
    if (ticks < 20) {
        ticks++;
        burn(100);
    }
    BARRIER();
}
FN void handler(int sig)
{
    (void)sig;
    tick();
}
FN void leaf(void)
{
    burn(10);
    BARRIER();
}
FN void jumper(void) { leaf(); }
INLINE void spliced(void) { __asm__ volatile(NOPS(11) : : : "memory"); }
FN void work(void)
{
    jumper();
    spliced();
    free(malloc(101));
    BARRIER();
}

int main(void)
{
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
    for (int i = 0; i < 100000; i++)
        work();
    while (ticks < 20)
        BARRIER();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, 0);
}
