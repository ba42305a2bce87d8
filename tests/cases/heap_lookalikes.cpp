// Placement new and functions that only share an allocator's name allocate nothing.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -O0
// expect allocs: main;placement;... 0
// expect allocs: main;namesakes;... 0
// expect live: main;keep;malloc 1001
// expect alloc: main;member;Pooled::operator new;malloc 2018
// expect alloc: main;member;... 2018
// expect live: main;member;... 0
// expect alloc: main;wrapped;xmalloc;malloc 3003
#include <cstdlib>
#include <new>

#include "burn.h"

static char arena[4096];

namespace pool
{
FN void *malloc(size_t) { return arena; }
FN void free(void *) {}
} // namespace pool

struct Pooled {
    char bytes[2002];
    FN static void *operator new(size_t size) { return malloc(size + 16); }
    FN static void operator delete(void *p) { free(p); }
};

extern "C" FN void *xmalloc(size_t size) { return malloc(size); }
extern "C" FN void *malloc_like(size_t) { return arena; }
extern "C" FN void free_list(void *) {}

FN void *keep() { return malloc(1001); }
FN void placement(void *p)
{
    KEEP(new (p) long);
    KEEP(new (p) char[10]);
    operator delete(p, p);
}
FN void namesakes(void *p)
{
    KEEP(pool::malloc(10));
    KEEP(malloc_like(10));
    pool::free(p);
    free_list(p);
}
FN void member() { delete new Pooled; }
FN void wrapped() { free(xmalloc(3003)); }

int main()
{
    void *p = keep();
    placement(p);
    namesakes(p);
    member();
    wrapped();
}
