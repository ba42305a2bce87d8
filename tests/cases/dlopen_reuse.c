// Two libraries loaded in turn at the same address keep their own names after dlclose.
// build: $CC -O2 -g -fno-optimize-sibling-calls -DNAME=alpha -DCOST=200 -shared -fPIC -o libalpha.so "$SRC"
// build: $CC -O2 -g -fno-optimize-sibling-calls -DNAME=omega -DCOST=300 -shared -fPIC -o libomega.so "$SRC"
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" -ldl -Wl,-rpath,"$PWD"
// expect cpu: main;run;alpha;burn 802
// expect cpu: main;run;omega;burn 601
// expect cpu: main;burn 11
// expect cpu: burn 1414
// expect live: main;run;alpha;malloc 402
// expect live: main;run;omega;malloc 301
#include <dlfcn.h>
#include <stdlib.h>

#include "burn.h"

#ifdef NAME
FN void NAME(void)
{
    burn(COST);
    KEEP(malloc(COST + 1));
}
#else
FN void *run(const char *file, const char *name)
{
    void *lib = dlopen(file, RTLD_NOW);
    CHECK(lib);
    void *entry = dlsym(lib, name);
    ((void (*)(void))entry)();
    dlclose(lib);
    return entry;
}

int main(void)
{
    void *address = run("libalpha.so", "alpha");
    CHECK(run("libomega.so", "omega") == address);
    run("libalpha.so", "alpha");
    burn(5);
}
#endif
