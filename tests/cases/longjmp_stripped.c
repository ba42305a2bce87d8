// longjmp into code without symbols, past a frame that has grown since setjmp.
// build: $CC -O2 -fno-optimize-sibling-calls -DLIB -shared -fPIC -s $VARIANT -o libwork.so "$SRC"
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" ./libwork.so
// variant with_tables:
// variant without_tables: -fno-asynchronous-unwind-tables -fno-unwind-tables
// expect cpu: main;lib_entry;libwork.so+0x*;landed;burn 603
// expect cpu: main;lib_entry;landed;burn 603
// expect cpu: main;burn 11
// expect cpu: burn 1217
#include <alloca.h>
#include <setjmp.h>

#include "burn.h"

void lib_entry(void (*f)(void), int size);

#ifdef LIB
static jmp_buf env;

FN static void leave(void) { longjmp(env, 1); }

FN static void guarded(void (*f)(void), int size)
{
    if (!setjmp(env)) {
        KEEP(alloca(size));
        leave();
    }
    f();
}

FN void lib_entry(void (*f)(void), int size)
{
    guarded(f, size);
    f();
}
#else
FN void landed(void) { burn(100); }

int main(void)
{
    for (int i = 0; i < 3; i++)
        lib_entry(landed, 1000);
    burn(5);
}
#endif
