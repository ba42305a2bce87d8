// A fault in mid-block whose handler never returns: the instructions before it count, no others.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -DFAULT=$VARIANT
// variant store: STORE_AT_ARG
// variant load: LOAD_FROM_ARG
// variant illegal: ILLEGAL
// variant divide: DIVIDE_BY_ARG
// only[divide]: amd64,x86
// only[load]: native
// expect cpu: main;guarded;early 0
// expect cpu: main;guarded;late 225
// expect cpu: main;guarded;early;[signal SIG*];handler;burn 603
// expect cpu: main;guarded;late;[signal SIG*];handler;burn 603
// expect cpu: main;guarded;burn 126
// expect cpu: burn 1332
// expect calls: main;guarded;early 3
#include <setjmp.h>
#include <signal.h>

#include "burn.h"

#ifndef FAULT
#define FAULT ILLEGAL
#endif

// 75 instructions are more than one of Valgrind's blocks holds.
ASM_DECLARE long early(long zero);
ASM_DECLARE long late(long zero);
ASM_FN(early, FAULT "nop\n nop\n ret");
ASM_FN(late, NOPS(75) FAULT "nop\n nop\n ret");

static sigjmp_buf env;

FN void handler(int sig)
{
    burn(100);
    siglongjmp(env, sig);
}

FN void guarded(int which)
{
    if (!sigsetjmp(env, 1))
        KEEP(which ? late(0) : early(0));
    burn(10);
}

int main(void)
{
    signal(SIGSEGV, handler);
    signal(SIGILL, handler);
    signal(SIGFPE, handler);
    for (int i = 0; i < 6; i++)
        guarded(i % 2);
}
