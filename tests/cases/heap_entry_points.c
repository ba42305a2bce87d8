// Each C allocation function counts the bytes requested, once; failed calls count nothing.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect alloc: main;plain;malloc 1001
// expect alloc: main;plain;calloc 2002
// expect alloc: main;plain;posix_memalign 3003
// expect alloc: main;plain;valloc 4004
// expect allocs: main;plain;... 4
// expect alloc: main;use_aligned_alloc;... 5056
// expect alloc: main;use_memalign;... 6006
// expect alloc: main;copy;strdup;... 13
// expect allocs: main;empty;malloc 1
// expect allocs: main;failing;... 0
// expect alloc: main;failing;... 0
// expect allocs: main;... 8
// expect live: main;... 0
// expect cpu: main;burn 11
// expect cpu: burn 11
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "burn.h"

FN void plain(void)
{
    void *p;
    free(malloc(1001));
    free(calloc(2, 1001));
    CHECK(posix_memalign(&p, 64, 3003) == 0);
    free(p);
    free(valloc(4004));
    free(0);
}

// Some glibc versions have these two at one address, so the leaf's name is left open.
FN void use_aligned_alloc(void) { free(aligned_alloc(64, 5056)); }
FN void use_memalign(void) { free(memalign(128, 6006)); }

FN void copy(void) { free(strdup("twelve bytes")); }
FN void empty(void) { free(malloc(0)); }

FN void failing(size_t huge)
{
    void *p = &p; // A failed posix_memalign leaves this non-null.
    CHECK(!malloc(huge));
    CHECK(!calloc(huge + 1, 8)); // The product wraps round to 8.
    CHECK(posix_memalign(&p, 3, 7007) != 0);
    CHECK(posix_memalign(&p, 64, huge) != 0);
}

int main(void)
{
    failing(TOO_LARGE);
    plain();
    use_aligned_alloc();
    use_memalign();
    copy();
    empty();
    burn(5);
}
