// Direct, indirect and conditional tail calls are shown as the source says, and end together.
// build: $CC -O2 -g -o "$OUT" "$SRC" -fno-builtin
// expect cpu: main;first;second;target;burn 201
// expect cpu: main;indirect;target;burn 401
// expect cpu: main;conditional;register_target;burn 601
// expect cpu: main;conditional 5
// expect cpu: main;outer;inner;burn 41
// expect cpu: main;outer;inner;outer;inner;burn 21
// expect cpu: main;burn 11
// expect cpu: burn 1276
// expect calls: main;first;second;target 1
// expect alloc: main;wrapper;malloc 1001
#include <stdlib.h>

#include "burn.h"

FN void target(long n)
{
    burn(n);
    BARRIER();
}
FN void second(long n) { target(n); }
FN void first(long n) { second(n); }
FN void indirect(long n, void (*f)(long)) { f(n); }
FN void *wrapper(size_t n) { return malloc(n); }

ASM_DECLARE FN void register_target(long n)
{
    burn(n);
    BARRIER();
}

// Two instructions when the jump is taken, three when it is not.
ASM_DECLARE void conditional(long n);
ASM_FN(conditional, TEST_ARG JUMP_UNLESS_ZERO "register_target\n ret");

// A real call starts a new chain of tail calls, so the second outer;inner is stacked.
void outer(long n);
FN void inner(long n)
{
    if (n > 1)
        outer(n - 1);
    burn(10 * n);
    BARRIER();
}
FN void outer(long n) { inner(n); }

int main(void)
{
    first(100);
    indirect(200, target);
    conditional(300);
    conditional(0);
    outer(2);
    free(wrapper(1001));
    burn(5);
}
