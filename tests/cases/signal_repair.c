// A SIGSEGV handler repairs the page and resumes; the retried store is counted once.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;touch;poke;[signal SIGSEGV];repair;burn 603
// expect cpu: main;touch;poke 18
// expect cpu: main;touch;burn 1203
// expect cpu: main;burn 11
// expect cpu: burn 1817
// expect calls: main;touch;poke 3
#include <signal.h>
#include <sys/mman.h>

#include "burn.h"

static char *page;

// Six instructions complete; the store faults in the middle of the block.
ASM_DECLARE void poke(char *p);
ASM_FN(poke, "nop\n nop\n" STORE_AT_ARG "nop\n nop\n ret");

FN void repair(int sig)
{
    (void)sig;
    burn(100);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}
FN void touch(void)
{
    mprotect(page, 4096, PROT_NONE);
    poke(page);
    burn(200);
}

int main(void)
{
    page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, repair);
    for (int i = 0; i < 3; i++)
        touch();
    burn(5);
}
