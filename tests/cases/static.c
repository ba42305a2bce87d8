// Stacks and heap with the C library linked statically, or with another one.
// build: $VARIANT -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// needs: musl-tools
// variant glibc: $CC -static
// variant musl: musl-gcc -static
// variant pie: $CC -static-pie
// variant sections: $CC -static -ffunction-sections -Wl,--gc-sections
// variant dynamic_musl: musl-gcc
// only[musl,dynamic_musl]: amd64 gcc
// only[sections]: native
// expect cpu: main;work;burn 201
// expect cpu: main;burn 11
// expect cpu: burn 212
// expect alloc: main;work;malloc 1001
// expect alloc: main;work;calloc 2002
// expect alloc: main;work;realloc 300003
// expect alloc: main;work;posix_memalign 4004
// expect alloc: main;work;... 307010
// expect allocs: main;work;... 4
// expect peak: main;work;... 306009
// expect live: main;work;calloc 2002
// expect live: main;work;... 2002
#include <stdlib.h>

#include "burn.h"

FN void work(void)
{
    void *grown = malloc(1001), *aligned;
    KEEP(calloc(2, 1001));
    grown = realloc(grown, 300003);
    CHECK(posix_memalign(&aligned, 256, 4004) == 0);
    free(grown);
    free(aligned);
    burn(100);
}

int main(void)
{
    work();
    burn(5);
}
