// A fault in the middle of a repeated string instruction, whose handler never returns.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;guarded;fill 1002
// expect cpu: main;guarded;burn 42
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "burn.h"

ASM_DECLARE void fill(char *to);
ASM_FN(fill, "mov $9999, %ecx\n rep stosb\n ret");

static sigjmp_buf env;

FN void handler(int sig) { siglongjmp(env, sig); }
FN void guarded(char *to)
{
    if (!sigsetjmp(env, 1))
        fill(to);
    burn(10);
}

int main(void)
{
    char *pages = mmap(0, 8192, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    signal(SIGSEGV, handler);
    guarded(pages + 4096 - 499);
    guarded(pages + 4096 - 501);
}
