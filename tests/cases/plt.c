// Calls and tail calls through each form of PLT: neither stub nor resolver sits above the callee.
// build: $CC -O2 -g $VARIANT -DLIB -shared -fPIC -o libwork.so "$SRC"
// build: $CC -O2 -g $VARIANT -o "$OUT" "$SRC" -L. -lwork -Wl,-rpath,"$PWD"
// variant lazy: -fcf-protection=none -Wl,-z,lazy
// variant now: -fcf-protection=none -Wl,-z,now
// variant none: -fno-plt
// expect cpu: main;first;lib_work;burn 201
// expect cpu: main;again;lib_work;burn 401
// expect cpu: main;jumper;lib_outer;lib_inner;burn 1202
// expect cpu: main;burn 11
// expect cpu: burn 1815
// expect calls: main;first;lib_work 1
// expect alloc: main;first;lib_work;malloc 101
// expect alloc: main;again;lib_work;malloc 201
#include "burn.h"
#include <stdlib.h>

void lib_work(long n), lib_outer(long n);

#ifdef LIB
FN void lib_work(long n)
{
    burn(n);
    void *p = malloc(n + 1);
    KEEP(p);
    free(p);
}
FN void lib_inner(long n)
{
    burn(n);
    BARRIER();
}
FN void lib_outer(long n) { lib_inner(n); }
#else
FN void first(void)
{
    lib_work(100);
    BARRIER();
}
FN void again(void)
{
    lib_work(200);
    BARRIER();
}
FN void jumper(void) { lib_outer(300); }

int main(void)
{
    first();
    again();
    jumper();
    jumper();
    burn(5);
}
#endif
