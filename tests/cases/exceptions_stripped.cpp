// An exception lands in a cold part that has no symbol, from a call with arguments on the stack.
// build: $CXX -O2 -fno-optimize-sibling-calls -DLIB -shared -fPIC -s -o libwork.so "$SRC"
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" ./libwork.so
// expect cpu: main;lib_entry;thrower;burn 63
// expect cpu: main;lib_entry;caught;burn 1206
// expect cpu: main;burn 11
// expect cpu: burn 1280
#include "burn.h"

using many = void(long, long, long, long, long, long, long, long, long, long);
void lib_entry(many *risky, void (*recover)());

#ifdef LIB
FN __attribute__((cold)) static void rare() { BARRIER(); }

FN void lib_entry(many *risky, void (*recover)())
{
    recover(); // A jump made before the function has a frame would look like a tail call.
    try {
        if (risky) {
            rare();
            risky(10, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        }
    } catch (int) {
        recover();
    }
}
#else
FN void thrower(long n, long, long, long, long, long, long, long, long, long)
{
    burn(n);
    throw 1;
}
FN void caught() { burn(100); }

int main()
{
    for (int i = 0; i < 3; i++)
        lib_entry(thrower, caught);
    burn(5);
}
#endif
