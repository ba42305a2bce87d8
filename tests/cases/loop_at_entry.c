// A loop whose head is the function's first instruction stays in one frame.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;caller;spin 2001
// expect cpu: spin;spin 0
// expect cpu: main;caller;burn 201
// expect cpu: main;burn 11
// expect cpu: burn 212
#include "burn.h"

ASM_DECLARE void spin(long n);
ASM_FN(spin, "1:" DECREMENT_ARG JUMP_UNLESS_ZERO "1b\n ret");

FN void caller(void)
{
    spin(1000);
    burn(100);
}

int main(void)
{
    caller();
    burn(5);
}
