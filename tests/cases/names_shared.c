// A function that calls or jumps to its namesake in another file is not calling itself.
// build: cp "$SRC" other.c && $CC -O2 -g -DLIB -I"$DIR" -fPIC -shared -o libother.so other.c
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC" ./libother.so
// expect cpu: main;helper;burn 402
// expect cpu: main;helper;helper;burn 401
// expect cpu: main;helper;lib_entry;helper;burn 401
// expect cpu: burn 1204
#include "burn.h"

typedef void function(void);
function *lib_helper(void);
void lib_entry(void);

#ifdef LIB
FN static void helper(void)
{
    burn(200);
    BARRIER();
}
FN function *lib_helper(void) { return helper; }
FN void lib_entry(void) { helper(); }
#else
FN static void helper(function *next)
{
    burn(100);
    next();
}

int main(void)
{
    helper(lib_helper());
    helper(lib_entry);
}
#endif
