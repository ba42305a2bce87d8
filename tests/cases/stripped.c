// Functions without symbols are frames named by their object, between frames that stay right.
// build: $CC -O2 -fno-optimize-sibling-calls -fno-builtin -DLIB -shared -fPIC -s -o libwork.so.1 "$SRC"
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" ./libwork.so.1 $VARIANT
// variant library:
// variant program: -s
// expect[library] cpu: main;lib_entry;libwork.so.1+0x*;libwork.so.1+0x*;callback;burn 402
// expect[library] cpu: main;burn 11
// expect[program] cpu: program+0x*;lib_entry;libwork.so.1+0x*;libwork.so.1+0x*;program+0x*;program+0x* 402
// expect cpu: lib_entry;libwork.so.1+0x*;libwork.so.1+0x*;libwork.so.1+0x*;libwork.so.1+0x* 0
// expect calls: lib_entry;libwork.so.1+0x* 2
// expect alloc: lib_entry;libwork.so.1+0x*;malloc 2002
#include <stdlib.h>

#include "burn.h"

void lib_entry(void (*f)(void));

#ifdef LIB
FN static void second(void (*f)(void)) { f(); }
FN static void first(void (*f)(void))
{
    second(f);
    free(malloc(1001));
}
FN void lib_entry(void (*f)(void)) { first(f); }
#else
FN void callback(void) { burn(100); }

int main(void)
{
    lib_entry(callback);
    lib_entry(callback);
    burn(5);
}
#endif
