// A process that ends in a nested call, by _exit or a fatal signal, still writes its profile.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -DEND="$VARIANT"
// variant exit: _exit(7)
// variant abort: abort()
// variant segv: *nowhere = 1
// variant term: raise(SIGTERM)
// variant kill: raise(SIGKILL)
// variant pipe: write_to_closed_pipe()
// variant null_call: no_function()
// variant overflow: overflow()
// exit[exit]: 7
// exit[abort]: 134
// exit[segv,null_call,overflow]: 139
// exit[term]: 143
// exit[kill]: 137
// exit[pipe]: 141
// only[abort,term,kill,pipe]: native
// expect cpu: main;burn 11
// expect cpu: main;work;finish;burn 201
// expect cpu: burn 212
// expect live: main;work;malloc 1001
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

#ifndef END
#define END _exit(7)
#endif

int *volatile nowhere;
void (*volatile no_function)(void);

FN void write_to_closed_pipe(void)
{
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "x", 1) == 1);
}

FN void overflow(void)
{
    char frame[200];
    KEEP(frame);
    if (!nowhere)
        overflow();
}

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
