// After a failed exec the process goes on and leaves one profile, with nothing lost or doubled.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;before;burn 201
// expect cpu: main;attempt;burn 802
// expect cpu: main;burn 11
// expect cpu: burn 1014
// expect alloc: main;before;malloc 1001
// expect live: main;before;malloc 0
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FN void *before(void)
{
    burn(100);
    return malloc(1001);
}
FN void attempt(void)
{
    CHECK(execl("no/such/program", "x", (char *)0) == -1);
    burn(200);
}

int main(void)
{
    void *p = before();
    attempt();
    attempt();
    free(p);
    burn(5);
}
