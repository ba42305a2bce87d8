// Other ways to leave frames: setcontext, the compiler's own longjmp, and from a last instruction.
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;with_context;by_context;burn 21
// expect cpu: main;with_context;burn 201
// expect[amd64,x86] cpu: main;with_builtin;by_builtin;burn 41
// expect[amd64,x86] cpu: main;with_builtin;burn 401
// expect cpu: main;with_library;jumper;ends_in_call;never_returns;burn 183
// expect cpu: main;with_library;after_[i];burn 1803
// expect cpu: main;burn 11
#include <setjmp.h>
#include <ucontext.h>

#include "burn.h"

static ucontext_t context;
static jmp_buf env;
static volatile int left, never;

FN void by_context(void)
{
    burn(10);
    left = 1;
    setcontext(&context);
    BARRIER();
}
FN void with_context(void)
{
    getcontext(&context);
    if (!left)
        by_context();
    burn(100);
    BARRIER();
}

#ifndef __aarch64__
static void *buffer[5];
FN void by_builtin(void)
{
    burn(20);
    __builtin_longjmp(buffer, 1);
}
FN void with_builtin(void)
{
    if (!__builtin_setjmp(buffer))
        by_builtin();
    burn(200);
    BARRIER();
}
#else
FN void with_builtin(void) {}
#endif

FN _Noreturn void never_returns(void)
{
    burn(30);
    longjmp(env, 1);
}
FN void ends_in_call(void)
{
    if (!never)
        never_returns();
}
FN void jumper(void) { ends_in_call(); }
INLINE void after(void) { burn(300); }
FN void with_library(void)
{
    if (!setjmp(env))
        jumper();
    after();
    BARRIER();
}

int main(void)
{
    with_context();
    with_builtin();
    for (int i = 0; i < 3; i++)
        with_library();
    burn(5);
}
