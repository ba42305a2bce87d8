// Exceptions, signals and a further fiber inside a fiber, and a switch made by a signal handler.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: ^;fiber;catcher;thrower;burn 21
// expect cpu: ^;fiber;catcher;burn 201
// expect cpu: ^;fiber;victim;[signal SIGUSR1];preempt;burn 802
// expect cpu: ^;fiber;victim;burn 601
// expect cpu: ^;child;burn 1602
// expect cpu: ^;fiber;parent;burn 2002
// expect cpu: main;resume;burn 63
// expect cpu: main;burn 11
// expect cpu: burn 5303
#include <csignal>

#include "fiber.h"

static ucontext_t home, context, inner;
static char stack[2 * STACK_SIZE];

FN void thrower()
{
    swapcontext(&context, &home);
    burn(10);
    throw 1;
}
FN void catcher()
{
    try {
        thrower();
    } catch (int) {
        burn(100);
    }
}
FN void preempt(int)
{
    burn(200);
    swapcontext(&context, &home);
    burn(200);
}
FN void victim()
{
    SEND_SELF(SIGUSR1);
    burn(300);
}
FN void child()
{
    burn(400);
    swapcontext(&inner, &context);
    burn(400);
}

FN void parent()
{
    prepare(&inner, stack, child, &context);
    for (int i = 0; i < 2; i++) {
        swapcontext(&context, &inner);
        burn(500);
    }
}

FN void fiber()
{
    catcher();
    victim();
    parent();
}
FN void resume()
{
    swapcontext(&home, &context);
    burn(10);
}

int main()
{
    signal(SIGUSR1, preempt);
    prepare(&context, stack + STACK_SIZE, fiber, &home);
    for (int i = 0; i < 3; i++)
        resume();
    burn(5);
}
