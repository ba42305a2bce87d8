// Destructors and catch blocks run under their own function while an exception unwinds or is rethrown.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" $VARIANT
// variant dynamic:
// variant static: -static
// variant unoptimised: -O0
// only[unoptimised]: native
// expect cpu: main;catcher;relay;middle;thrower;burn 63
// expect cpu: main;catcher;relay;middle;thrower;Guard::~Guard;burn 603
// expect cpu: main;catcher;relay;middle;Guard::~Guard;burn 1203
// expect cpu: main;catcher;relay;burn 1803
// expect cpu: main;catcher;relay;Guard::~Guard;burn 2403
// expect cpu: main;catcher;burn 3003
// expect cpu: main;burn 11
// expect cpu: burn 9089
// expect calls: main;catcher;relay;middle 3
#include "burn.h"

struct Guard {
    long cost;
    FN ~Guard() { burn(cost); }
};

FN void thrower()
{
    Guard g{100};
    burn(10);
    throw 1;
}
FN void middle()
{
    Guard g{200};
    thrower();
    burn(9999);
}

FN void relay()
{
    Guard g{400};
    try {
        middle();
    } catch (...) {
        burn(300);
        throw;
    }
}

FN void catcher()
{
    try {
        relay();
    } catch (int) {
        burn(500);
    }
}

int main()
{
    for (int i = 0; i < 3; i++)
        catcher();
    burn(5);
}
