// A fiber keeps its stack when other threads resume it, even after the last one has ended.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -pthread
// expect cpu: ^;fiber;outer;step;burn 804
// expect cpu: worker;resume;burn 63
// expect cpu: main;resume;burn 42
// expect cpu: main;burn 11
// expect cpu: burn 920
// expect alloc: ^;fiber;outer;step;malloc 4004
#include <pthread.h>
#include <stdlib.h>

#include "fiber.h"

static ucontext_t home, context;
static char stack[STACK_SIZE];

FN void step(void)
{
    swapcontext(&context, &home);
    burn(100);
    free(malloc(1001));
}
FN void outer(void)
{
    for (int i = 0; i < 4; i++)
        step();
}
FN void fiber(void) { outer(); }
FN void resume(void)
{
    swapcontext(&home, &context);
    burn(10);
}
FN void *worker(void *arg)
{
    resume();
    return arg;
}

int main(void)
{
    prepare(&context, stack, fiber, &home);
    for (int i = 0; i < 5; i++) {
        pthread_t thread;
        if (i % 2)
            resume();
        else
            CHECK(!pthread_create(&thread, 0, worker, 0) && !pthread_join(thread, 0));
    }
    burn(5);
}
