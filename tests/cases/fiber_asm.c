// Fibers switched by hand-written assembly, on adjacent 4 KB stacks, keep their own call stacks.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" $VARIANT
// variant return:
// variant jump: -DLEAVE_BY_JUMP
// expect cpu: ^;fiber_a;step;burn 603
// expect cpu: ^;fiber_b;step;burn 1203
// expect cpu: main;...;step;burn 0
// expect cpu: fiber_a;...;fiber_b;... 0
// expect cpu: fiber_b;...;fiber_a;... 0
// expect cpu: main;resume;burn 168
// expect cpu: main;burn 11
// expect cpu: burn 1985
#include "switch_stack.h"

enum { WORDS = 4096 / sizeof(void *) };
static void *stacks[2][WORDS] __attribute__((aligned(16)));
static void *home, *saved[2];

FN void step(int id, long n)
{
    switch_stack(&saved[id], home);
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
    switch_stack(&home, saved[id]);
    burn(10);
}

int main(void)
{
    saved[0] = new_stack(stacks[0] + WORDS, fiber_a);
    saved[1] = new_stack(stacks[1] + WORDS, fiber_b);
    for (int i = 0; i < 8; i++)
        resume(i % 2);
    burn(5);
}
