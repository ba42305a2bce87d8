// Boost.Context fibers keep their own stacks, also while an unfinished one is unwound.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" $VARIANT
// needs: libboost-context-dev
// only: amd64
// variant shared: -lboost_context
// variant static: -l:libboost_context.a
// expect cpu: body_a;step;burn 603
// expect cpu: body_b;step;burn 1203
// expect cpu: body_a;Guard::~Guard;burn 601
// expect cpu: body_b;Guard::~Guard;burn 601
// expect cpu: main;...;body_a;... 0
// expect cpu: main;...;body_b;... 0
// expect cpu: body_a;...;body_b;... 0
// expect cpu: body_b;...;body_a;... 0
// expect cpu: main;resume;burn 168
// expect cpu: main;drop;burn 41
// expect cpu: main;burn 11
// expect cpu: burn 3228
#include <boost/context/fiber.hpp>

#include "burn.h"

using boost::context::fiber;

struct Guard {
    FN ~Guard() { burn(300); }
};

FN void step(fiber &home, long n)
{
    home = std::move(home).resume();
    burn(n);
}

FN fiber body_a(fiber &&home)
{
    Guard guard;
    for (int i = 0; i < 3; i++)
        step(home, 100);
    return std::move(home);
}

FN fiber body_b(fiber &&home)
{
    Guard guard;
    for (;;)
        step(home, 200);
}

FN void resume(fiber &other)
{
    other = std::move(other).resume();
    burn(10);
}
FN void drop(fiber &other)
{
    other = fiber();
    burn(20);
}

int main()
{
    fiber a(body_a), b(body_b);
    for (int i = 0; i < 4; i++) {
        resume(a);
        resume(b);
    }
    drop(b);
    burn(5);
}
