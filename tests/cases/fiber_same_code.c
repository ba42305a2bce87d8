// Fibers that switch straight to one another from the same instruction are told apart by stack.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" $VARIANT
// variant return:
// variant jump: -DLEAVE_BY_JUMP
// expect cpu: ^;fiber;walk;pass;burn 63
// expect cpu: ^;fiber;walk;walk;pass;burn 123
// expect cpu: ^;fiber;walk;walk;walk;pass;burn 183
// expect cpu: ^;fiber;walk;walk;walk;walk;pass;burn 243
// expect cpu: main;pass;burn 404
// expect cpu: burn 1016
#include "switch_stack.h"

enum { FIBERS = 4, WORDS = 128 };
static void *stacks[FIBERS][WORDS] __attribute__((aligned(16)));
static void *saved[FIBERS + 1];
static int running = FIBERS;

FN void pass(void)
{
    int self = running;
    running = (self + 1) % (FIBERS + 1);
    switch_stack(&saved[self], saved[running]);
    burn(10L * (self + 1));
}

FN void walk(int depth)
{
    if (depth)
        walk(depth - 1);
    else
        pass();
}
FN void fiber(void)
{
    for (;;)
        walk(running);
}

int main(void)
{
    for (int i = 0; i < FIBERS; i++)
        saved[i] = new_stack(stacks[i * 3 % FIBERS] + WORDS, fiber);
    for (int i = 0; i < 4; i++)
        pass();
}
