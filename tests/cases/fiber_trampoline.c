// Hand-written fibers that start in a trampoline, and switches that are inlined or tail calls.
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: called;by_tail_call;burn 21
// expect cpu: called;burn 603
// expect cpu: ^;inlining;step;burn 1203
// expect cpu: main;...;called;... 0
// expect cpu: main;...;inlining;... 0
// expect cpu: main;resume;burn 164
// expect cpu: main;resume_inline;burn 244
// expect cpu: main;burn 11
// expect cpu: burn 2246
#include "switch_stack.h"

enum { WORDS = 2048 };
static void *stacks[2][WORDS] __attribute__((aligned(16)));
static void *home, *saved[2];

ASM_DECLARE void trampoline(void);
ASM_FN(trampoline, "push %rax\n call *%rbx\n ud2");

FN void by_tail_call(int first)
{
    if (first)
        burn(10);
    switch_stack(&saved[0], home);
}
FN void called(void)
{
    for (int i = 0;; i++) {
        by_tail_call(!i);
        burn(100);
    }
}
FN void resume(void)
{
    switch_stack(&home, saved[0]);
    burn(20);
    BARRIER();
}

// No call and no return: the other side's address is popped from its stack.
#define SWITCH_INLINE(save, load)                                                                  \
    do {                                                                                           \
        void **save_ = (save), *load_ = (load);                                                    \
        __asm__ volatile("sub $128, %%rsp\n push %%rbp\n lea 1f(%%rip), %%rax\n push %%rax\n"      \
                         "mov %%rsp, (%0)\n mov %1, %%rsp\n pop %%rax\n jmp *%%rax\n"              \
                         "1: pop %%rbp\n add $128, %%rsp"                                          \
                         : "+D"(save_), "+S"(load_)                                                \
                         :                                                                         \
                         : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13",     \
                           "r14", "r15", "memory");                                                \
    } while (0)

FN void step(void)
{
    SWITCH_INLINE(&saved[1], home);
    burn(200);
    BARRIER();
}
FN void inlining(void)
{
    for (;;)
        step();
}
FN void resume_inline(void)
{
    SWITCH_INLINE(&home, saved[1]);
    burn(30);
    BARRIER();
}

int main(void)
{
    enum { RBX_WORD = 4 };
    saved[0] = new_stack(stacks[0] + WORDS, trampoline);
    ((void **)saved[0])[RBX_WORD] = (void *)called;
    stacks[1][WORDS - 2] = (void *)inlining;
    saved[1] = &stacks[1][WORDS - 2];
    for (int i = 0; i < 4; i++) {
        resume();
        resume_inline();
    }
    burn(5);
}
