// Every form of operator new is the leaf, counted once, and every form of delete releases the block.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC" -std=c++17 -fsized-deallocation
// expect alloc: main;single;operator new 2002
// expect alloc: main;array;operator new[] 2003
// expect alloc: main;no_throw;operator new 1001
// expect alloc: main;no_throw;operator new[] 3003
// expect alloc: main;aligned;operator new 4004
// expect alloc: main;aligned;operator new[] 5005
// expect alloc: main;leak;operator new[] 6006
// expect alloc: main;... 23024
// expect allocs: main;... 8
// expect live: main;leak;operator new[] 6006
// expect live: main;... 6006
// expect cpu: main;burn 11
// expect cpu: burn 11
#include <new>

#include "burn.h"

struct Thing {
    char bytes[1001];
};

template <class T> FN T *keep(T *p)
{
    KEEP(p);
    return p;
}

FN void single()
{
    delete keep(new Thing); // Sized delete.
    operator delete(keep(operator new(1001)));
}

FN void array() { delete[] keep(new char[2003]); }

FN void no_throw()
{
    delete keep(new (std::nothrow) Thing);
    delete[] keep(new (std::nothrow) char[3003]);
}

// The library rounds these sizes up to the alignment; the request is what counts.
FN void aligned()
{
    std::align_val_t align{256};
    operator delete(keep(operator new(4004, align)), 4004, align);
    operator delete[](keep(operator new[](5005, align)), align);
}

FN void leak() { keep(new char[6006]); }

int main()
{
    single();
    array();
    no_throw();
    aligned();
    leak();
    burn(5);
}
