// A call to the next instruction, popped at once to read the program counter, is not a frame.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;caller;where;burn 603
// expect[amd64,arm64] cpu: main;caller;where 21
// expect cpu: where;where;... 0
// expect cpu: main;caller;burn 63
// expect cpu: main;burn 11
// expect cpu: burn 677
// expect calls: main;caller;where 3
#include "burn.h"

// Seven instructions of its own, except that on x86 Valgrind takes the call and the pop for one.
ASM_DECLARE void where(void);
#if defined __aarch64__
ASM_FN(where, "str x30, [sp, #-16]!\n bl 1f\n 1: mov x1, x30\n mov x0, #100\n bl burn\n"
              "ldr x30, [sp], #16\n ret");
#elif defined __i386__
ASM_FN(where, "call 1f\n 1: pop %eax\n push %eax\n mov $100, %eax\n call burn\n pop %eax\n ret");
#else
ASM_FN(where, "call 1f\n 1: pop %rax\n push %rax\n mov $100, %edi\n call burn\n pop %rax\n ret");
#endif

FN void caller(void)
{
    where();
    burn(10);
}

int main(void)
{
    for (int i = 0; i < 3; i++)
        caller();
    burn(5);
}
