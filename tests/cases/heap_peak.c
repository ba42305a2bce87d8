// peak is what was live at the process's highest total, which differs from alloc and live.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect alloc: main;lasting;malloc 1001
// expect peak: main;lasting;malloc 1001
// expect live: main;lasting;malloc 1001
// expect alloc: main;churn;malloc 5000500
// expect allocs: main;churn;malloc 100
// expect peak: main;churn;malloc 0
// expect live: main;churn;malloc 0
// expect alloc: main;batch;malloc 100010
// expect peak: main;batch;malloc 60006
// expect live: main;batch;malloc 0
// expect peak: main;spike;malloc 70007
// expect live: main;spike;malloc 0
// expect peak: main;late;malloc 0
// expect live: main;late;malloc 130012
// expect peak: main;... 131014
// expect cpu: main;burn 11
// expect cpu: burn 11
#include <stdlib.h>

#include "burn.h"

static void *blocks[10];

FN void lasting(void) { KEEP(malloc(1001)); }
FN void churn(void)
{
    for (int i = 0; i < 100; i++)
        free(malloc(50005));
}
FN void batch(void)
{
    for (int i = 0; i < 10; i++)
        blocks[i] = malloc(10001);
}
FN void release(int from, int to)
{
    while (from < to)
        free(blocks[from++]);
}
FN void spike(void) { free(malloc(70007)); }
FN void late(void) { KEEP(malloc(130012)); }

int main(void)
{
    lasting();      //   1,001 live
    churn();        //  51,006 at most
    batch();        // 101,011
    release(0, 4);  //  61,007
    spike();        // 131,014 for a moment: the peak
    release(4, 10); //   1,001
    late();         // 131,013: one byte short of it
    burn(5);
}
