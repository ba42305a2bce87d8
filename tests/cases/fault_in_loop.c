// Faults that are repaired in a short loop, at a function's first instruction, and in inlined code.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;in_loop;fill 4001
// expect cpu: main;in_loop;fill;[signal SIGSEGV];repair;burn 201
// expect cpu: main;at_entry;poke 2
// expect calls: main;at_entry;poke 1
// expect cpu: main;at_entry;poke;[signal SIGSEGV];repair;burn 201
// expect cpu: main;in_inlined;before_[i] 7
// expect cpu: main;in_inlined;store_[i];[signal SIGSEGV];repair;burn 201
// expect cpu: main;in_inlined;after_[i] 9
// expect cpu: burn 603
#include <signal.h>
#include <sys/mman.h>

#include "burn.h"

enum { PAGE = 4096 };
static char *page;

// Four instructions for each of `count` bytes, going down from `last`, and the return.
ASM_DECLARE void fill(char *last, long count);
ASM_FN(fill, "1:" STORE_AT_ARG DECREMENT_ARG DECREMENT_SECOND_ARG JUMP_UNLESS_ZERO "1b\n ret");

ASM_DECLARE void poke(char *p);
ASM_FN(poke, STORE_AT_ARG "ret");

FN void repair(int sig)
{
    (void)sig;
    burn(100);
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}
FN void protect(void) { mprotect(page, PAGE, PROT_NONE); }

INLINE void before(void) { __asm__ volatile(NOPS(7) : : : "memory"); }
INLINE void store(char *p) { *(volatile char *)p = 1; }
INLINE void after(void) { __asm__ volatile(NOPS(9) : : : "memory"); }

FN void in_loop(void) { fill(page + PAGE + 332, 1000); }
FN void at_entry(void) { poke(page); }
FN void in_inlined(char *p)
{
    before();
    store(p);
    after();
}

int main(void)
{
    page = mmap(0, (size_t)2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, repair);
    protect();
    in_loop();
    protect();
    at_entry();
    protect();
    in_inlined(page);
}
