// A process that ends in a nested call, by _exit or a fatal signal, still writes its profile.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -DEND="$VARIANT"
// variant exit: _exit(7)
// variant abort: abort()
// variant segv: *nowhere = 1
// exit[exit]: 7
// exit[abort]: 134
// exit[segv]: 139
// expect cpu: main;burn 11
// expect cpu: main;work;finish;burn 201
// expect cpu: burn 212
// expect live: main;work;malloc 1001
#include "burn.h"
#include <stdlib.h>
#include <unistd.h>

static int *volatile nowhere;

FN void finish(void)
{
    burn(100);
    END;
}
FN void work(void)
{
    KEEP(malloc(1001));
    finish();
    burn(9999);
}

int main(void)
{
    burn(5);
    work();
}
