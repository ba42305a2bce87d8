// Exceptions caught in a destructor, in inlined code and in a recursion, and thrown through C code.
// build: $CXX -O2 -g -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;unwinding;holder;Careful::~Careful;thrower;burn 21
// expect cpu: main;unwinding;holder;Careful::~Careful;burn 201
// expect cpu: main;unwinding;burn 401
// expect cpu: main;host;catching_[i];jumper;thrower;burn 21
// expect cpu: main;host;catching_[i];burn 601
// expect cpu: main;host;burn 801
// expect cpu: main;nest;nest;burn 1001
// expect cpu: main;sorting;qsort;...;compare;thrower;burn 21
// expect cpu: main;sorting;burn 1201
// expect cpu: main;burn 11
// expect cpu: burn 4322
// expect allocs: thrower;__cxa_allocate_exception;malloc 5
// expect live: main;... 0
#include <cstdlib>

#include "burn.h"

static volatile bool yes = true;

FN void thrower()
{
    burn(10);
    if (yes)
        throw 1;
}
FN void jumper() { thrower(); }

struct Careful {
    FN ~Careful()
    {
        try {
            thrower();
        } catch (int) {
            burn(100);
        }
    }
};

FN void holder()
{
    Careful careful;
    thrower();
}
FN void unwinding()
{
    try {
        holder();
    } catch (int) {
        burn(200);
    }
}

INLINE void catching()
{
    try {
        jumper();
    } catch (int) {
        burn(300);
    }
}
FN void host()
{
    catching();
    burn(400);
    BARRIER();
}

FN void nest(int depth)
{
    try {
        if (depth == 5)
            thrower();
        else
            nest(depth + 1);
    } catch (int) {
        if (depth != 2)
            throw;
        burn(500);
    }
}

FN int compare(const void *, const void *)
{
    thrower();
    return 0;
}

FN void sorting()
{
    int items[2] = {};
    try {
        qsort(items, 2, sizeof *items, compare);
    } catch (int) {
        burn(600);
    }
}

int main()
{
    unwinding();
    host();
    nest(1);
    sorting();
    burn(5);
}
