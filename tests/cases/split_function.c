// A function that gcc splits into a head and a .part is one frame, whoever calls either.
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC" $VARIANT
// only: gcc
// variant jump:
// variant call: -fno-optimize-sibling-calls
// expect cpu: main;through_pointer;guarded;burn 1809
// expect calls: main;through_pointer;guarded 4
// expect cpu: guarded;guarded;... 0
// expect cpu: main;directly;...;burn 603
// build: nm program | grep -q guarded.part
#include "burn.h"

void guarded(long n)
{
    if (__builtin_expect(n < 0, 1))
        return;
    burn(n);
    __asm__ volatile(NOPS(1) "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n");
    burn(n);
    burn(n);
    BARRIER();
}

FN void through_pointer(void (*f)(long), long n)
{
    f(n);
    BARRIER();
}
FN void directly(long n)
{
    guarded(n);
    guarded(-n);
    BARRIER();
}

int main(void)
{
    for (int i = 0; i < 4; i++)
        through_pointer(guarded, i ? 100 : -1);
    directly(100);
}
