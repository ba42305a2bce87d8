// A library that wraps malloc and free, ending in tail calls, does not double the counts.
// build: $CC -O2 -g -fno-builtin -DLIB -shared -fPIC -o libwrap.so "$SRC" -ldl
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -Wl,--no-as-needed ./libwrap.so
// expect alloc: main;work;malloc 3003
// expect allocs: main;work;... 2
// expect live: main;work;... 2002
// expect cpu: main;work;malloc;burn 402
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#include "burn.h"

#ifdef LIB
static void *(*real_malloc)(size_t);
static void (*real_free)(void *);

__attribute__((constructor)) static void find(void)
{
    real_malloc = (void *(*)(size_t))dlsym(RTLD_NEXT, "malloc");
    real_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
}

void *malloc(size_t size)
{
    burn(100);
    return real_malloc(size);
}
void free(void *block) { real_free(block); }
#else
FN void work(void)
{
    free(malloc(1001));
    KEEP(malloc(2002));
}

int main(void) { work(); }
#endif
