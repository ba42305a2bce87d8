// Fibers made as GNU Pth makes them: by saving a context in a handler on an alternate stack.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -U_FORTIFY_SOURCE
// expect cpu: fiber;step;burn 603
// expect cpu: main;...;fiber;... 0
// expect cpu: main;resume;burn 84
// expect cpu: main;burn 11
// expect cpu: burn 698
#include <setjmp.h>
#include <signal.h>

#include "burn.h"

static jmp_buf home, saved;

FN void transfer(jmp_buf from, jmp_buf to)
{
    if (!_setjmp(from))
        _longjmp(to, 1);
}
FN void step(void)
{
    transfer(saved, home);
    burn(100);
}
FN void fiber(void)
{
    for (;;)
        step();
}
FN void handler(int sig)
{
    (void)sig;
    if (_setjmp(saved))
        fiber();
}
FN void resume(void)
{
    transfer(home, saved);
    burn(10);
}

int main(void)
{
    static char stack[65536];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, 0);
    raise(SIGUSR1);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, 0);
    for (int i = 0; i < 4; i++)
        resume();
    burn(5);
}
