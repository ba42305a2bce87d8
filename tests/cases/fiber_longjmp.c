// Fibers that start by makecontext and then switch by longjmp, as QEMU's do.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -U_FORTIFY_SOURCE
// expect cpu: ^;fiber_a;step;burn 603
// expect cpu: ^;fiber_b;step;burn 1203
// expect cpu: main;resume;burn 126
// expect cpu: main;start;burn 82
// expect cpu: main;burn 11
// expect cpu: burn 2025
#include <setjmp.h>

#include "fiber.h"

static jmp_buf home, saved[2];
static char stacks[2][STACK_SIZE];

FN void transfer(jmp_buf from, jmp_buf to)
{
    if (!_setjmp(from))
        _longjmp(to, 1);
}
FN void step(int id, long n)
{
    transfer(saved[id], home);
    burn(n);
}
FN void fiber_a(void)
{
    for (;;)
        step(0, 100);
}
FN void fiber_b(void)
{
    for (;;)
        step(1, 200);
}
FN void resume(int id)
{
    transfer(home, saved[id]);
    burn(10);
}

FN void start(int id, void (*entry)(void))
{
    static ucontext_t context;
    prepare(&context, stacks[id], entry, 0);
    if (!_setjmp(home))
        setcontext(&context);
    burn(20);
}

int main(void)
{
    start(0, fiber_a);
    start(1, fiber_b);
    for (int i = 0; i < 6; i++)
        resume(i % 2);
    burn(5);
}
