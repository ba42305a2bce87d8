// Deleting the object at the start of an arena does not free the arena, though the sized operator
// delete passes the pointer on to the plain one.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -fsized-deallocation
// expect live: main;reserve;malloc 100000
// expect alloc: main;use;operator new 2002
// expect live: main;use;... 0
#include <cstdlib>

#include "burn.h"

static char *arena;

FN void *operator new(std::size_t size)
{
    KEEP(size);
    return arena;
}
FN void operator delete(void *p) noexcept { KEEP(p); }
FN void operator delete(void *p, std::size_t) noexcept { operator delete(p); }

FN void reserve() { arena = static_cast<char *>(malloc(100000)); }
FN void use()
{
    void *p = operator new(1001);
    KEEP(p);
    operator delete(p, 1001);
}

int main()
{
    reserve();
    use();
    use();
}
