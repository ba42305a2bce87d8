// Inlined functions are frames, nested in order, above calls, tail calls and allocations.
// build: $CC -O2 -g -o "$OUT" "$SRC" -fno-builtin $VARIANT
// variant plain:
// variant compressed: -gz
// variant dwarf4: -gdwarf-4
// variant sections: -ffunction-sections -Wl,--gc-sections
// variant debug_file:
// build[debug_file]: objcopy --only-keep-debug program program.debug
// build[debug_file]: objcopy --strip-all --add-gnu-debuglink=program.debug program
// only[debug_file]: native
// only[compressed,dwarf4,sections]: native
// expect cpu: main;host;outer_[i];inner_[i];burn 201
// expect cpu: main;host;outer_[i];burn 401
// expect cpu: main;host;inner_[i];burn 601
// expect cpu: main;host;burn 801
// expect cpu: main;host;bridge_[i];real;inner_[i];burn 1001
// expect cpu: main;jumper;bridge_[i];real;inner_[i];burn 1201
// expect cpu: main;burn 11
// expect cpu: burn 4217
// expect alloc: main;host;outer_[i];inner_[i];malloc 101
// expect alloc: main;host;inner_[i];malloc 301
// expect alloc: main;host;bridge_[i];real;inner_[i];malloc 501
#include <stdlib.h>

#include "burn.h"

INLINE void inner(long n)
{
    burn(n);
    free(malloc(n + 1));
}
INLINE void outer(void)
{
    inner(100);
    burn(200);
}
FN void real(long n)
{
    inner(n);
    BARRIER();
}
INLINE void bridge(long n) { real(n); }

FN void host(void)
{
    outer();
    inner(300);
    burn(400);
    bridge(500);
    BARRIER();
}

// The jump to real is the inlined code's last instruction.
FN void jumper(void) { bridge(600); }

int main(void)
{
    host();
    jumper();
    burn(5);
}
