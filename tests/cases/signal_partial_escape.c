// siglongjmp leaves one handler for an outer one, or both, on and off the alternate stack.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" $VARIANT
// variant own_stack: -DOUTER=0 -DINNER=0
// variant inner_alternate: -DOUTER=0 -DINNER=SA_ONSTACK
// variant both_alternate: -DOUTER=SA_ONSTACK -DINNER=SA_ONSTACK
// expect cpu: main;guarded;victim;[signal SIGUSR1];outer;step;[signal SIGUSR2];inner;burn 804
// expect cpu: main;guarded;victim;[signal SIGUSR1];outer;burn 802
// expect cpu: main;guarded;victim;burn 1202
// expect cpu: main;guarded;burn 84
// expect cpu: main;burn 11
// expect cpu: burn 2903
#include <setjmp.h>
#include <signal.h>

#include "burn.h"

#ifndef OUTER
#define OUTER 0
#define INNER 0
#endif

static sigjmp_buf in_handler, in_guarded;
static volatile int leave_both;

FN void inner(int sig)
{
    burn(100);
    siglongjmp(leave_both ? in_guarded : in_handler, sig);
}
FN void step(void)
{
    SEND_SELF(SIGUSR2);
    burn(9999);
}
FN void outer(int sig)
{
    (void)sig;
    if (!sigsetjmp(in_handler, 1))
        step();
    burn(200);
}
FN void victim(void)
{
    SEND_SELF(SIGUSR1);
    burn(300);
}
FN void guarded(void)
{
    if (!sigsetjmp(in_guarded, 1))
        victim();
    burn(10);
}

int main(void)
{
    char stack[65536]; // above the frames that it interrupts
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = outer, .sa_flags = OUTER}, 0);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = inner, .sa_flags = INNER}, 0);
    for (int i = 0; i < 4; i++) {
        leave_both = i % 2;
        guarded();
    }
    burn(5);
}
