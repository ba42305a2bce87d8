// A new fiber on the stack of an abandoned or finished one inherits none of its frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: ^;abandoned;deep;deep;deep;burn 603
// expect cpu: ^;finished;step;burn 2406
// expect cpu: main;run;burn 189
// expect cpu: main;burn 11
// expect cpu: burn 3209
// expect calls: ^;abandoned 3
// expect calls: ^;finished 3
#include "fiber.h"

static ucontext_t home, context;
static char stack[STACK_SIZE];

FN void deep(int n)
{
    if (n) {
        deep(n - 1);
    } else {
        burn(100);
        swapcontext(&context, &home);
    }
}

FN void step(void)
{
    burn(200);
    swapcontext(&context, &home);
    burn(200);
}
FN void abandoned(void) { deep(2); }
FN void finished(void) { step(); }
FN void run(void)
{
    swapcontext(&home, &context);
    burn(10);
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        prepare(&context, stack, abandoned, &home);
        run();
        prepare(&context, stack, finished, &home);
        run();
        run();
    }
    burn(5);
}
