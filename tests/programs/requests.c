/* Makes every request of flamegrind.h. This is C89, and C++ too. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "flamegrind.h"

static volatile long sink;
static void *volatile kept;

static void phase(long n)
{
    kept = malloc(n);
    while (n--)
        sink = n; /* turn */
}

int main(void)
{
    char name[16];
    phase(1);
    FLAMEGRIND_START();
    phase(2);
    FLAMEGRIND_START();
    FLAMEGRIND_STOP();
    FLAMEGRIND_STOP();
    phase(4);
    FLAMEGRIND_SNAPSHOT("warm\tup");
    FLAMEGRIND_START();
    phase(8);
    FLAMEGRIND_SNAPSHOT(NULL);

    strcpy(name, "GET /a;b\n");
    FLAMEGRIND_PUSH_FRAME(name);
    strcpy(name, "overwritten");
    phase(16);
    FLAMEGRIND_RESET();
    phase(32);
    FLAMEGRIND_PUSH_FRAME("inner");
    phase(64);
    FLAMEGRIND_STOP();
    FLAMEGRIND_POP_FRAME();
    FLAMEGRIND_START();
    phase(128);
    if (kept)
        FLAMEGRIND_POP_FRAME();
    else
        abort();
    phase(256);
    puts("done");
    return 0;
}
