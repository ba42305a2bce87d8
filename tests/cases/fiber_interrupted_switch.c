// A signal that arrives in the middle of a stack switch leaves both stacks right.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -DSIGNAL_FLAGS=$VARIANT
// only: amd64
// variant same_stack: 0
// variant alternate_stack: SA_ONSTACK
// expect cpu: ^;fiber;step;burn 402
// expect cpu: main;resume;burn 63
// expect cpu: [signal SIGUSR1];handler;burn 2406
// expect cpu: main;burn 11
// expect cpu: burn 2882
#include <signal.h>

#define AFTER_LOAD                                                                                 \
    "mov $39, %eax\n syscall\n mov %eax, %edi\n mov $10, %esi\n mov $62, %eax\n syscall\n"
#include "switch_stack.h"

#ifndef SIGNAL_FLAGS
#define SIGNAL_FLAGS 0
#endif

enum { WORDS = 8192 };
static void *stack[WORDS] __attribute__((aligned(16)));
static void *home, *saved;

FN void handler(int sig)
{
    (void)sig;
    burn(200);
}
FN void step(void)
{
    switch_stack(&saved, home);
    burn(100);
}
FN void fiber(void)
{
    for (;;)
        step();
}
FN void resume(void)
{
    switch_stack(&home, saved);
    burn(10);
}

int main(void)
{
    static char alternate[65536];
    sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SIGNAL_FLAGS}, 0);
    saved = new_stack(stack + WORDS, fiber);
    for (int i = 0; i < 3; i++)
        resume();
    burn(5);
}
