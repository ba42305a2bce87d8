// Recursion 100,000 deep is folded, but totals stay exact and the way back out is tracked.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;down;...;each;burn 300000
// expect cpu: main;down;...;bottom;burn 2001
// expect cpu: main;down;down;near_top;burn 201
// expect cpu: main;burn 11
// expect cpu: burn 302213
// expect calls: down 100000
// expect alloc: main;down;...;bottom;malloc 1001
#include <stdlib.h>

#include "burn.h"

FN void each(void) { burn(1); }
FN void bottom(void)
{
    burn(1000);
    free(malloc(1001));
}
FN void near_top(void) { burn(100); }

FN void down(int depth)
{
    each();
    if (depth < 100000)
        down(depth + 1);
    else
        bottom();
    if (depth == 2)
        near_top();
}

int main(void)
{
    down(1);
    burn(5);
}
