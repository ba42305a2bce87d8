// A program's own malloc is left by longjmp, interrupted by a signal, or asked for terabytes.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect allocs: main;escaping;... 0
// expect alloc: main;after;malloc 1001
// expect alloc: main;interrupted;malloc 2002
// expect alloc: main;interrupted;malloc;...;[signal SIGUSR1];handler;malloc 3003
// expect alloc: main;nested;calloc 4004
// expect allocs: main;nested;... 1
// expect[amd64,arm64] alloc: main;vast;malloc 3298534883328
// expect[amd64,arm64] peak: main;vast;malloc 2199023255552
// expect[amd64,arm64] live: main;vast;malloc 1099511627776
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

#include "own_malloc.h"

static jmp_buf env;

static void in_realloc(void *old) { (void)old; }

static void in_malloc(size_t size)
{
    if (size == 7)
        longjmp(env, 1);
    if (size == 2002)
        SEND_SELF(SIGUSR1);
}

FN void handler(int sig)
{
    (void)sig;
    KEEP(malloc(3003));
}
FN void escaping(void)
{
    if (!setjmp(env))
        KEEP(malloc(7));
}
FN void after(void) { KEEP(malloc(1001)); }
FN void interrupted(void) { KEEP(malloc(2002)); }
FN void nested(void) { KEEP(calloc(4, 1001)); }
FN void *vast(void) { return malloc((size_t)(UINT64_C(1) << 40)); }

int main(void)
{
    signal(SIGUSR1, handler);
    escaping();
    after();
    interrupted();
    nested();
    void *first = vast(), *second = vast();
    free(first);
    free(second);
    KEEP(vast());
}
