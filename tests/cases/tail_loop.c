// A loop of a million tail calls returns to the frame already in the chain instead of growing.
// build: $CC -O2 -g -o "$OUT" "$SRC"
// expect cpu: main;start;ping;burn 1500000
// expect cpu: main;start;ping;pong;burn 2500000
// expect cpu: main;start;ping;pong;finish;burn 201
// expect cpu: pong;ping;... 0
// expect cpu: main;burn 11
// expect cpu: burn 4000212
#include "burn.h"

void ping(long n);
FN void finish(void)
{
    burn(100);
    BARRIER();
}
FN void pong(long n)
{
    burn(2);
    if (n > 1)
        ping(n - 1);
    else
        finish();
}
FN void ping(long n)
{
    burn(1);
    pong(n);
}
FN void start(void) { ping(500000); }

int main(void)
{
    start();
    burn(5);
}
