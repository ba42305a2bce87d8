// A call to an ifunc shows the chosen implementation directly under its caller.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" $VARIANT
// variant dynamic:
// variant static: -static
// variant static_pie: -static-pie
// variant static_lld: -static -fuse-ld=lld
// variant static_mold: -static -fuse-ld=mold
// only[static_mold]: amd64
// only[static_lld]: native
// expect cpu: main;user;fast;burn 402
// expect cpu: slow;... 0
// expect cpu: main;burn 11
// expect cpu: burn 413
// expect calls: main;user;fast 2
// expect calls: main;user;* 2
#include "burn.h"

static volatile int use_fast = 1;

FN static void fast(void) { burn(100); }
FN static void slow(void) { burn(1000); }
__attribute__((used)) static void (*resolve(void))(void) { return use_fast ? fast : slow; }
void chosen(void) __attribute__((ifunc("resolve")));

FN void user(void) { chosen(); }

int main(void)
{
    user();
    user();
    burn(5);
}
