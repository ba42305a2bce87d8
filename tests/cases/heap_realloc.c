// realloc counts its whole new size and takes over the block; a failed one leaves the old block live.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect alloc: main;create;malloc 4004
// expect alloc: main;grow;realloc 500005
// expect alloc: main;shrink;realloc 303
// expect alloc: main;from_null;realloc 2002
// expect allocs: main;from_null;... 1
// expect alloc: main;array;reallocarray 7007
// expect allocs: main;array;... 1
// expect allocs: main;to_zero;... 0
// expect allocs: main;failing;... 0
// expect live: main;create;malloc 1001
// expect live: main;grow;realloc 0
// expect live: main;shrink;realloc 303
// expect live: main;from_null;realloc 2002
// expect live: main;array;reallocarray 7007
// expect live: main;... 10313
// expect cpu: main;burn 11
// expect cpu: burn 11
#include <stdlib.h>

#include "burn.h"

FN void *create(void) { return malloc(1001); }
FN void *grow(void *p) { return realloc(p, 500005); }
FN void *shrink(void *p) { return realloc(p, 303); }
FN void *from_null(void) { return realloc(0, 2002); }
FN void *array(void *p) { return reallocarray(p, 7, 1001); }
FN void to_zero(void *p) { CHECK(!realloc(p, 0)); }

FN void failing(void *p, size_t huge)
{
    CHECK(!realloc(p, huge));
    CHECK(!reallocarray(p, huge + 1, 8));
}

int main(void)
{
    shrink(grow(create()));
    from_null();
    array(create());
    to_zero(create());
    failing(create(), TOO_LARGE);
    burn(5);
}
