// Retpolines make indirect calls with ret and return through a thunk, without leaving stale frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" $VARIANT
// only: amd64,x86 gcc
// variant thunk: -fcf-protection=none -mindirect-branch=thunk -mfunction-return=thunk
// variant inline: -fcf-protection=none -mindirect-branch=thunk-inline -mfunction-return=thunk-inline
// expect cpu: main;dispatch;red;burn 603
// expect cpu: main;dispatch;green;burn 1203
// expect cpu: main;dispatch;burn 126
// expect cpu: dispatch;...;dispatch;... 0
// expect cpu: main;burn 11
// expect cpu: burn 1943
// expect calls: main;dispatch 6
#include "burn.h"

FN void red(void) { burn(100); }
FN void green(void) { burn(200); }
FN void dispatch(void (*f)(void))
{
    f();
    burn(10);
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        dispatch(red);
        dispatch(green);
    }
    burn(5);
}
