// The heap is observed while another allocator serves it.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -Wl,--no-as-needed $VARIANT
// needs: libjemalloc2 libmimalloc2.0 libtcmalloc-minimal4
// only: amd64
// variant jemalloc: -l:libjemalloc.so.2
// variant mimalloc: -l:libmimalloc.so.2
// variant tcmalloc: -l:libtcmalloc_minimal.so.4
// expect alloc: main;c_style;malloc 1001
// expect alloc: main;c_style;calloc 2002
// expect alloc: main;c_style;realloc 300003
// expect alloc: main;c_style;posix_memalign 4004
// expect allocs: main;c_style;... 4
// expect live: main;c_style;... 2002
// expect alloc: main;single;... 5005
// expect alloc: main;array;... 6006
// expect[jemalloc] alloc: main;single;operator new 5005
// expect[jemalloc] alloc: main;array;operator new[] 6006
// expect allocs: main;single;... 1
// expect live: main;single;... 0
// expect live: main;array;... 6006
// expect peak: main;c_style;... 306009
// expect cpu: main;burn 11
// expect cpu: burn 11
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

#include "burn.h"

struct Thing {
    char bytes[5005];
};

FN void c_style()
{
    void *grown = malloc(1001), *aligned;
    KEEP(calloc(2, 1001));
    grown = realloc(grown, 300003);
    CHECK(posix_memalign(&aligned, 256, 4004) == 0);
    free(grown);
    free(aligned);
}

// Some libraries have new and new[] at one address, so the leaf's name is left open.
FN void single()
{
    Thing *p = new Thing;
    KEEP(p);
    delete p;
}
FN void array() { KEEP(new char[6006]); }

int main()
{
    Dl_info info;
    CHECK(dladdr(dlsym(RTLD_DEFAULT, "malloc"), &info) && strstr(info.dli_fname, "malloc"));
    c_style();
    single();
    array();
    burn(5);
}
