// realloc takes over its block in one step, so the peak never holds both sizes.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect peak: main;create;malloc 0
// expect peak: main;pin;malloc 1001
// expect peak: main;grow;realloc 90009
// expect peak: main;... 91010
// expect alloc: main;churn;malloc 6710886400
// expect live: main;... 1001
// expect peak: main;churn;malloc 0
#include <stdlib.h>

#include "burn.h"

FN void *create(void) { return malloc(60006); }
FN void pin(void) { KEEP(malloc(1001)); }
FN void *grow(void *p) { return realloc(p, 90009); }

// The sum passes 2^32.
FN void churn(void)
{
    for (int i = 0; i < 102400; i++)
        free(malloc(65536));
}

int main(void)
{
    void *p = create();
    pin();
    void *moved = grow(p);
    free(moved);
    churn();
}
