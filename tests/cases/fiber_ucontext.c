// makecontext fibers on small adjacent heap stacks each keep their own call stack.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: ^;fiber_a;step;burn 1206
// expect cpu: ^;fiber_b;step;burn 2406
// expect cpu: main;...;step;burn 0
// expect cpu: fiber_a;...;fiber_b;... 0
// expect cpu: fiber_b;...;fiber_a;... 0
// expect cpu: main;resume;burn 84
// expect cpu: main;burn 11
// expect cpu: burn 3707
// expect calls: fiber_a;step 3
// expect alloc: fiber_a;step;malloc 303
// expect alloc: fiber_b;step;malloc 603
// expect alloc: main;...;step;malloc 0
#include <stdlib.h>
#include <ucontext.h>

#include "burn.h"

enum { SIZE = 16384 };
static ucontext_t home, a, b;

FN void step(long n, ucontext_t *self, ucontext_t *next)
{
    burn(n);
    swapcontext(self, next);
    burn(n);
    free(malloc(n + 1));
}

// Control goes round: main, a, b, main. In the last round both return through uc_link.
FN void fiber_a(void)
{
    for (int i = 0; i < 3; i++)
        step(100, &a, &b);
}
FN void fiber_b(void)
{
    for (int i = 0; i < 3; i++)
        step(200, &b, &home);
}
FN void resume(void)
{
    swapcontext(&home, &a);
    burn(10);
}

FN void prepare(ucontext_t *c, void (*entry)(void), ucontext_t *link)
{
    getcontext(c);
    c->uc_stack.ss_sp = malloc(SIZE);
    c->uc_stack.ss_size = SIZE;
    c->uc_link = link;
    makecontext(c, entry, 0);
}

int main(void)
{
    prepare(&a, fiber_a, &b);
    prepare(&b, fiber_b, &home);
    for (int i = 0; i < 4; i++)
        resume();
    burn(5);
}
