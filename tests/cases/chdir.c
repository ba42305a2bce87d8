// The profile goes to the starting folder even if the program ends in another, deleted one.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;wander;burn 201
// expect cpu: main;burn 11
// expect cpu: burn 212
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FN void wander(void)
{
    char from_inside[] = "../away.XXXXXX", *name = from_inside + 3;
    CHECK(mkdtemp(name) && chdir(name) == 0 && rmdir(from_inside) == 0);
    burn(100);
}

int main(void)
{
    wander();
    burn(5);
}
