// Calls with arguments on the stack, a structure returned in memory, and a variable-length array.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" $VARIANT
// variant plain:
// variant unoptimised: -O0
// variant small: -Os
// only[small]: native
// expect cpu: main;caller;many;burn 63
// expect cpu: main;caller;structure;burn 123
// expect cpu: main;caller;variadic;burn 183
// expect cpu: main;caller;escape;burn 243
// expect cpu: main;caller;burn 303
// expect cpu: main;burn 11
// expect cpu: burn 926
#include <setjmp.h>

#include "burn.h"

struct big {
    long words[20];
};
static jmp_buf env;

FN void many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j)
{
    burn(a + b + c + d + e + f + g + h + i + j);
}

FN struct big structure(struct big value)
{
    burn(20);
    return value;
}
FN void variadic(int count, ...) { burn(count); }
FN void escape(void)
{
    burn(40);
    longjmp(env, 1);
}

FN void caller(int size)
{
    char array[size];
    KEEP(array);
    many(1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    KEEP(structure((struct big){{1}}).words[0]);
    variadic(30, 1.0, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    // On x86 the argument is still pushed when setjmp saves SP, so longjmp lands below escape.
    if (!setjmp(env))
        escape();
    burn(50);
}

int main(void)
{
    for (int i = 1; i <= 3; i++)
        caller(1000 * i);
    burn(5);
}
