// A hand-written context switch, of the kind that fiber libraries have.
#ifndef SWITCH_STACK_H
#define SWITCH_STACK_H

#include "burn.h"

// Pushes the callee-saved registers, stores the stack pointer, loads another, pops and leaves.
// With LEAVE_BY_JUMP it leaves by an indirect jump instead of a return.
ASM_DECLARE void switch_stack(void **save, void *load);

#ifndef AFTER_LOAD
#define AFTER_LOAD ""
#endif

#if defined __aarch64__
enum { SAVED_WORDS = 12, RESUME_WORD = 11 };
#define SWITCH                                                                                     \
    "stp x29, x30, [sp, #-16]!\n stp x27, x28, [sp, #-16]!\n stp x25, x26, [sp, #-16]!\n"          \
    "stp x23, x24, [sp, #-16]!\n stp x21, x22, [sp, #-16]!\n stp x19, x20, [sp, #-16]!\n"          \
    "mov x2, sp\n str x2, [x0]\n mov sp, x1\n"                                                     \
    "ldp x19, x20, [sp], #16\n ldp x21, x22, [sp], #16\n ldp x23, x24, [sp], #16\n"                \
    "ldp x25, x26, [sp], #16\n ldp x27, x28, [sp], #16\n ldp x29, x30, [sp], #16\n"
#define JUMP_BACK "br x30"
#elif defined __i386__
enum { SAVED_WORDS = 6, RESUME_WORD = 4 };
#define SWITCH                                                                                     \
    "push %ebp\n push %ebx\n push %esi\n push %edi\n mov %esp, (%eax)\n mov %edx, %esp\n"          \
    "pop %edi\n pop %esi\n pop %ebx\n pop %ebp\n"
#define JUMP_BACK "pop %ecx\n jmp *%ecx"
#else
enum { SAVED_WORDS = 8, RESUME_WORD = 6 };
#define SWITCH                                                                                     \
    "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"                      \
    "mov %rsp, (%rdi)\n mov %rsi, %rsp\n" AFTER_LOAD                                               \
    "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n"
#define JUMP_BACK "pop %rcx\n jmp *%rcx"
#endif

#ifdef LEAVE_BY_JUMP
ASM_FN(switch_stack, SWITCH JUMP_BACK);
#else
ASM_FN(switch_stack, SWITCH "ret");
#endif

// What to load to start `entry`, which must not return, on the stack that ends at `top`.
INLINE void *new_stack(void **top, void (*entry)(void))
{
    void **saved = top - SAVED_WORDS;
    saved[RESUME_WORD] = (void *)entry;
    return saved;
}

#endif
