// A call, an indirect jump and a return that fault are counted once, when they complete.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;calls_through 3
// expect calls: main;calls_through;target 1
// expect cpu: main;jumps_through 2
// expect calls: main;jumps_through;target 1
// expect cpu: [signal SIGSEGV];repair;burn 402
// expect cpu: target;...;repair;... 0
// expect cpu: main;trap 3
// expect cpu: main;trap;[signal SIGTRAP];repair;burn 201
// expect cpu: main;misaligned 2
// expect cpu: main;burn 11
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "burn.h"

static void **page;
static sigjmp_buf env;

ASM_DECLARE void calls_through(void *slot), jumps_through(void *slot), trap(void),
    misaligned(void *at);
ASM_FN(calls_through, "nop\n call *(%rdi)\n ret");
ASM_FN(jumps_through, "nop\n jmp *(%rdi)");
ASM_FN(trap, "nop\n int3\n ret");
ASM_FN(misaligned, "nop\n nop\n movaps (%rdi), %xmm0\n nop\n ret");

FN void target(void) { BARRIER(); }
FN void repair(int sig)
{
    (void)sig;
    burn(100);
    mprotect(page, 4096, PROT_READ);
}
FN void leave(int sig) { siglongjmp(env, sig); }

int main(void)
{
    page = mmap(0, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = (void *)target;
    signal(SIGSEGV, repair);
    signal(SIGTRAP, repair);
    mprotect(page, 4096, PROT_NONE);
    calls_through(page);
    mprotect(page, 4096, PROT_NONE);
    jumps_through(page);
    trap();
    signal(SIGSEGV, leave);
    if (!sigsetjmp(env, 1))
        misaligned(page + 1);
    burn(5);
}
