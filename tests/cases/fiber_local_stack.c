// A fiber whose stack is an array in main's frame is not mistaken for a return or a longjmp.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: fiber;step;burn 603
// expect cpu: main;...;fiber;... 0
// expect cpu: main;drive;resume;burn 84
// expect cpu: main;burn 11
// expect cpu: burn 698
#include <ucontext.h>

#include "burn.h"

static ucontext_t home, context;

FN void step(void)
{
    swapcontext(&context, &home);
    burn(100);
}
FN void fiber(void)
{
    for (int i = 0; i < 3; i++)
        step();
}
FN void resume(void)
{
    swapcontext(&home, &context);
    burn(10);
}
FN void drive(void)
{
    for (int i = 0; i < 4; i++)
        resume();
}

int main(void)
{
    char stack[16384];
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = sizeof stack;
    context.uc_link = &home;
    makecontext(&context, fiber, 0);
    drive();
    burn(5);
}
