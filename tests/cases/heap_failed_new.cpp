// An operator new that throws counts nothing, what its handler frees is freed, and later calls count.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -std=c++17 $VARIANT
// variant dynamic:
// variant static: -static
// only[static]: native
// expect allocs: main;throwing;... 0
// expect allocs: main;no_throw;... 0
// expect cpu: main;throwing;burn 402
// expect cpu: main;throwing;...;on_failure;burn 21
// expect alloc: main;reserve;malloc 5005
// expect live: main;reserve;malloc 0
// expect alloc: main;later;operator new[] 3003
// expect alloc: main;later;malloc 6006
// expect live: main;... 0
// expect cpu: main;burn 11
#include <cstdlib>
#include <new>

#include "burn.h"

static void *spare;

FN void reserve() { spare = malloc(5005); }
FN void on_failure()
{
    burn(10);
    free(spare);
    std::set_new_handler(nullptr);
}
FN void throwing(size_t size)
{
    try {
        KEEP(operator new[](size));
    } catch (std::bad_alloc &) {
        burn(100);
    }
}
FN void no_throw(size_t size) { CHECK(!operator new(size, std::nothrow)); }
FN void later()
{
    char *p = new char[1001];
    KEEP(p);
    delete[] p;
    free(malloc(2002));
}

int main()
{
    reserve();
    throwing(TOO_LARGE);
    later();
    no_throw(TOO_LARGE);
    later();
    std::set_new_handler(on_failure);
    throwing(TOO_LARGE);
    later();
    burn(5);
}
