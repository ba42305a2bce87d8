// A callback from the C library stays under the function that called the library.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;sort_few;qsort;...;compare;burn 210
// expect cpu: main;sort_many;qsort;...;compare;burn 1050
// expect cpu: main;burn 11
// expect cpu: burn 1271
#include <stdlib.h>

#include "burn.h"

// Any sort of 100 items compares at least 99 times; only the first `budget` comparisons burn.
static int items[100], budget;

FN int compare(const void *a, const void *b)
{
    if (budget-- > 0)
        burn(10);
    return *(const int *)a - *(const int *)b;
}

FN void sort_few(void)
{
    budget = 10;
    qsort(items, 100, sizeof *items, compare);
}
FN void sort_many(void)
{
    budget = 50;
    qsort(items, 100, sizeof *items, compare);
}

int main(void)
{
    for (int i = 0; i < 100; i++)
        items[i] = i * 37 % 100;
    sort_few();
    sort_many();
    burn(5);
}
