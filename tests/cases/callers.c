// A shared function's cost is split by its whole call path, not averaged over its callers.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;cheap;middle;leaf;burn 63
// expect cpu: main;dear;middle;leaf;burn 2001
// expect cpu: main;dear;leaf;burn 101
// expect cpu: main;middle;leaf;burn 15
// expect cpu: main;burn 11
// expect cpu: burn 2191
// expect calls: main;cheap;middle;leaf 3
// expect calls: main;dear;middle;leaf 1
// expect calls: burn 7
#include "burn.h"

FN void leaf(long n) { burn(n); }
FN void middle(long n) { leaf(n); }
FN void cheap(void) { middle(10); }
FN void dear(void)
{
    middle(1000);
    leaf(50);
}

int main(void)
{
    for (int i = 0; i < 3; i++)
        cheap();
    dear();
    middle(7);
    burn(5);
}
