// The comments name the lines that tests look for.
#include <stdlib.h>

#include "../burn.h"

#define WORK(count) __asm__ volatile(NOPS(count) : : : "memory")

INLINE void spliced(void)
{
    WORK(7);  // spliced work
    burn(30); // spliced call
    BARRIER();
}

FN void twice(void)
{
    WORK(100);          // first work
    burn(10);           // first call
    WORK(3);            // second work
    burn(20);           // second call
    spliced();          // first splice
    spliced();          // second splice
    KEEP(malloc(1001)); // first malloc
    KEEP(malloc(2002)); // second malloc
}

FN void jumper(void)
{
    twice(); // tail call
}

FN long fib(int n)
{
    if (n < 2)
        return n;
    long first = fib(n - 1);
    long second = fib(n - 2);
    BARRIER();
    return first + second;
}

int main(void)
{
    twice();  // direct
    jumper(); // indirect
    CHECK(fib(22) == 17711);
}
