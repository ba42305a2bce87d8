// Names lose the suffixes that compilers give to clones, and keep whatever else they hold.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;plain;burn 63
// expect cpu: main;stacked;burn 41
// expect cpu: main;private_;burn 122
// expect cpu: main;ns::mangled;burn 162
// expect cpu: main;größe;burn 101
// expect cpu: main;a:b;burn 121
// expect cpu: main;Box<Box<int> >::open;burn 141
// expect cpu: main;(anonymous namespace)::hidden;burn 161
// expect cpu: main;partial;burn 181
// expect cpu: burn 1093
#include "burn.h"

#define NAMED(function, symbol, cost)                                                              \
    FN void function() __asm__(symbol);                                                            \
    FN void function() { burn(cost); }

NAMED(isra, "plain.isra.0", 10)
NAMED(constprop, "plain.constprop.12", 10)
NAMED(part, "plain.part.3", 10)
NAMED(stacked, "stacked.part.0.constprop.0.isra.0", 20)
NAMED(gcc_lto, "private_.lto_priv.0", 30)
NAMED(clang_lto, "private_.llvm.1234567890", 30)
NAMED(mangled_once, "_ZN2ns7mangledEv.isra.0", 40)
NAMED(mangled_twice, "_ZN2ns7mangledEv.part.0.constprop.1", 40)
NAMED(unicode, "größe", 50)
#ifdef __clang__
NAMED(semicolon, "a;b", 60)
#else
NAMED(semicolon, "\"a;b\"", 60)
#endif

template <class T> struct Box {
    FN static void open() { burn(70); }
};

namespace
{
FN void hidden() { burn(80); }
} // namespace

extern "C" FN void partial() { burn(90); }

int main()
{
    isra();
    constprop();
    part();
    stacked();
    gcc_lto();
    clang_lto();
    mangled_once();
    mangled_twice();
    unicode();
    semicolon();
    Box<Box<int>>::open();
    hidden();
    partial();
}
