// A handler that resumes somewhere else: after the faulting instruction, or in a call it made up.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;skipping;poke 5
// expect cpu: main;skipping;poke;[signal SIGSEGV];skip;burn 201
// expect cpu: main;skipping;burn 21
// expect cpu: main;injecting;poke;...;injected;burn 401
// expect cpu: main;injecting;burn 41
// expect cpu: main;burn 11
// expect cpu: burn 675
#define _GNU_SOURCE
#include <signal.h>
#include <ucontext.h>

#include "burn.h"

enum { STORE_SIZE = 3 };
ASM_DECLARE void poke(char *p);
ASM_FN(poke, "push %rax\n nop\n" STORE_AT_ARG "nop\n pop %rax\n ret");

FN void injected(void) { burn(200); }

FN void skip(int sig, siginfo_t *info, void *context)
{
    (void)sig, (void)info;
    burn(100);
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += STORE_SIZE;
}

// What the Go runtime does to turn a fault into a panic.
FN void inject(int sig, siginfo_t *info, void *context)
{
    (void)sig, (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RSP] -= 8;
    *(greg_t *)registers[REG_RSP] = registers[REG_RIP] + STORE_SIZE;
    registers[REG_RIP] = (greg_t)injected;
}

FN void handle(void (*handler)(int, siginfo_t *, void *))
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, 0);
}

FN void skipping(void)
{
    handle(skip);
    poke(0);
    burn(10);
}
FN void injecting(void)
{
    handle(inject);
    poke(0);
    burn(20);
}

int main(void)
{
    skipping();
    injecting();
    burn(5);
}
