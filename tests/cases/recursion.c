// Direct, mutual and tree recursion keep one frame for each level.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;down;burn 601
// expect cpu: main;down;down;burn 401
// expect cpu: main;down;down;down;burn 201
// expect cpu: main;even;burn 21
// expect cpu: main;even;odd;burn 41
// expect cpu: main;even;odd;even;burn 21
// expect cpu: main;even;odd;even;odd;burn 41
// expect cpu: main;fib;fib;fib;burn 0
// expect cpu: main;fib;fib;fib;fib;burn 28
// expect cpu: main;fib;fib;fib;fib;fib;burn 49
// expect cpu: main;fib;fib;fib;fib;fib;fib;burn 14
// expect cpu: main;burn 11
// expect cpu: burn 1429
// expect calls: main;fib;fib;fib;fib 8
// expect calls: fib 25
#include "burn.h"

FN void down(long n)
{
    if (n > 1)
        down(n - 1);
    burn(100 * n);
}

void odd(int n);
FN void even(int n)
{
    if (n)
        odd(n - 1);
    burn(10);
}
FN void odd(int n)
{
    if (n)
        even(n - 1);
    burn(20);
}

// fib(6) has 13 leaves: 4 at depth 4, 7 at depth 5 and 2 at depth 6.
FN long fib(int n)
{
    if (n >= 2)
        return fib(n - 1) + fib(n - 2);
    burn(3);
    return n;
}

int main(void)
{
    down(3);
    even(3);
    CHECK(fib(6) == 8);
    burn(5);
}
