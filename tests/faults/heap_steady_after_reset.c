// A cache of fixed size whose entries are replaced after a reset, as in a warmed-up server.
// Right: the views do not call this growth. They say that a reset happened, and that as many older bytes were freed.
#include "spin.h"
#include <stdlib.h>
#include <valgrind/callgrind.h>
void *entries[2000];
FN void store(int key)
{
    free(entries[key]);
    entries[key] = malloc(1000);
}
int main(void)
{
    for (int key = 0; key < 2000; key++)
        store(key);
    CALLGRIND_ZERO_STATS;
    for (int key = 0; key < 2000; key++)
        store(key);
}
