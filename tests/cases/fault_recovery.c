// A program survives calls to no code and overflows of its stack, and its stacks are right after.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;guarded;call_nothing;...;[signal SIGSEGV];handler;burn 402
// expect cpu: main;guarded;overflow;...;[signal SIGSEGV];handler;burn 402
// expect cpu: main;guarded;recovered;burn 1604
// expect cpu: main;burn 11
// expect cpu: burn 2419
#include <setjmp.h>
#include <signal.h>

#include "burn.h"

static sigjmp_buf env;
static void (*volatile nothing)(void);

FN void handler(int sig)
{
    burn(100);
    siglongjmp(env, sig);
}
FN void call_nothing(void) { nothing(); }
FN void overflow(void)
{
    char frame[100];
    KEEP(frame);
    if (!nothing)
        overflow();
}
FN void recovered(void) { burn(200); }

FN void guarded(void (*risky)(void))
{
    if (!sigsetjmp(env, 1))
        risky();
    recovered();
}

int main(void)
{
    static char stack[65536];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, 0);
    for (int i = 0; i < 2; i++) {
        guarded(call_nothing);
        guarded(overflow);
    }
    burn(5);
}
