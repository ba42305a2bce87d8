// A call made on another stack, above or below, returns to frames that are still right.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: guest;inner;burn 804
// expect cpu: main;low;host;burn 42
// expect cpu: main;high;host;burn 42
// expect cpu: main;burn 11
// expect cpu: burn 899
#include "burn.h"

enum { SIZE = 16384 };

ASM_DECLARE void call_on(char *top, void (*f)(void));
ASM_FN(call_on, "push %rbp\n mov %rsp, %rbp\n mov %rdi, %rsp\n call *%rsi\n leave\n ret");

FN void inner(void) { burn(100); }
FN void guest(void) { inner(); }
FN void host(char *stack)
{
    call_on(stack + SIZE, guest);
    burn(10);
}
FN void low(void)
{
    static _Alignas(16) char stack[SIZE];
    host(stack);
}
FN void high(char *stack) { host(stack); }

int main(void)
{
    _Alignas(16) char stack[SIZE];
    for (int i = 0; i < 2; i++) {
        low();
        high(stack);
    }
    burn(5);
}
