// A program's own operator new keeps running and is the leaf, with the size its caller asked for.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect alloc: main;with_header;operator new 2002
// expect allocs: main;with_header;... 2
// expect live: main;with_header;... 1001
// expect alloc: main;from_arena;operator new[] 5005
// expect live: main;from_arena;... 3003
// expect cpu: main;with_header;operator new;burn 402
// expect cpu: main;from_arena;operator new[];burn 802
// expect cpu: main;burn 11
// expect cpu: burn 1215
#include <cstdlib>

#include "burn.h"

// Single objects come from malloc, behind a 16-byte header.
FN void *operator new(std::size_t n)
{
    burn(100);
    return static_cast<char *>(malloc(n + 16)) + 16;
}
FN void operator delete(void *p) noexcept { free(static_cast<char *>(p) - 16); }
FN void operator delete(void *p, std::size_t) noexcept { operator delete(p); }

// Arrays come from an arena and never reach malloc.
alignas(16) static char arena[2][4096];
static int used;
FN void *operator new[](std::size_t size)
{
    KEEP(size);
    burn(200);
    return arena[used++];
}
FN void operator delete[](void *) noexcept {}
FN void operator delete[](void *, std::size_t) noexcept {}

struct Thing {
    char bytes[1001];
};

template <class T> FN T *keep(T *p)
{
    KEEP(p);
    return p;
}

FN void with_header()
{
    delete keep(new Thing);
    keep(new Thing);
}
FN void from_arena()
{
    delete[] keep(new char[2002]);
    keep(new char[3003]);
}

int main()
{
    with_header();
    from_arena();
    CHECK(used == 2);
    burn(5);
}
