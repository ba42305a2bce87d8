// A nested function that is called through a trampoline on the stack, and leaves by a goto.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -Wl,-z,execstack
// only: amd64,x86 gcc
// expect cpu: main;outer;apply;...;inner*;burn 402
// expect cpu: main;outer;burn 401
// expect cpu: main;burn 11
// expect cpu: burn 814
#include "burn.h"

FN void apply(void (*f)(int))
{
    f(0);
    f(1);
    burn(9999);
}

FN void outer(long n)
{
#ifndef __clang__
    __label__ out;
    FN void inner(int leave)
    {
        burn(n);
        if (leave)
            goto out;
    }
    apply(inner);
out:
#endif
    burn(2 * n);
}

int main(void)
{
    outer(100);
    burn(5);
}
