// Shared by the known-answer programs: burn(n) and a few macros that pin the code's shape.
#ifndef BURN_H
#define BURN_H

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

// Defines a function in assembly, so that its instruction count is known.
#define ASM_FN(name, body)                                                                         \
    __asm__(".pushsection .text\n.p2align 4\n"                                                     \
            ".globl " #name "\n.hidden " #name "\n.type " #name ", %function\n" #name              \
            ":\n.cfi_startproc\n" body "\n.cfi_endproc\n"                                          \
            ".size " #name ", . - " #name "\n.popsection\n")

// Declares such a function. Its arguments come in registers on every architecture.
#ifdef __i386__
#define ASM_DECLARE C_LINKAGE __attribute__((visibility("hidden"), regparm(2)))
#else
#define ASM_DECLARE C_LINKAGE __attribute__((visibility("hidden")))
#endif

// One instruction each. ARG is the first argument.
#if defined __aarch64__
#define DECREMENT_ARG "subs x0, x0, #1\n"
#define DECREMENT_SECOND_ARG "subs x1, x1, #1\n"
#define TEST_ARG "cmp x0, #0\n"
#define STORE_AT_ARG "strb wzr, [x0]\n"
#define LOAD_FROM_ARG "ldr x0, [x0]\n"
#define JUMP "b "
#define JUMP_IF_ZERO "b.eq "
#define JUMP_UNLESS_ZERO "b.ne "
#define ILLEGAL ".inst 0\n"
#else
#ifdef __i386__
#define ARG "%eax"
#define DECREMENT_SECOND_ARG "dec %edx\n"
#else
#define ARG "%rdi"
#define DECREMENT_SECOND_ARG "dec %rsi\n"
#endif
#define DECREMENT_ARG "dec " ARG "\n"
#define TEST_ARG "test " ARG ", " ARG "\n"
#define STORE_AT_ARG "movb $0, (" ARG ")\n"
#define LOAD_FROM_ARG "mov (" ARG "), " ARG "\n"
#define JUMP "jmp "
#define JUMP_IF_ZERO "jz "
#define JUMP_UNLESS_ZERO "jnz "
#define ILLEGAL "ud2\n"
#define DIVIDE_BY_ARG "div " ARG "\n"
#endif

#define NOPS(count) ".rept " #count "\n nop\n .endr\n"

// Executes exactly 2n+1 instructions, for n >= 1. The first turn is peeled off so that the
// loop never jumps to the function's entry, which could be read as a tail call to itself.
ASM_DECLARE void burn(long n);
ASM_FN(burn, DECREMENT_ARG JUMP_IF_ZERO "2f\n1:" DECREMENT_ARG JUMP_UNLESS_ZERO "1b\n2: ret");

// A function that is never inlined, cloned or merged with another.
#ifdef __clang__
#define FN __attribute__((noinline, used))
#else
#define FN __attribute__((noipa))
#endif

#define INLINE static inline __attribute__((always_inline))

// Makes a value look used, so that an allocation is not optimised away.
#define KEEP(p) __asm__ volatile("" : : "r"(p) : "memory")

// Stops a call just before it from becoming a tail call.
#define BARRIER() __asm__ volatile("" : : : "memory")

// Dies if the program did not behave as its expectations assume.
#define CHECK(condition) ((condition) ? (void)0 : __builtin_trap())

// A size that no allocator can supply. Eight times one more than it wraps round to 8.
#define TOO_LARGE ((size_t)7 << (8 * sizeof(size_t) - 3))

// kill(getpid(), sig) without library frames: the signal interrupts the function that uses this.
#if defined __aarch64__
#define SEND_SELF(sig)                                                                             \
    __asm__ volatile("mov x8, #172\n svc #0\n mov x1, %0\n mov x8, #129\n svc #0"                  \
                     :                                                                             \
                     : "r"((long)(sig))                                                            \
                     : "x0", "x1", "x8", "memory")
#elif defined __i386__
#define SEND_SELF(sig)                                                                             \
    __asm__ volatile("mov $20, %%eax\n int $0x80\n mov %%eax, %%ebx\n mov $37, %%eax\n int $0x80"  \
                     :                                                                             \
                     : "c"(sig)                                                                    \
                     : "eax", "ebx", "memory")
#else
#define SEND_SELF(sig)                                                                             \
    __asm__ volatile("mov $39, %%eax\n syscall\n mov %%eax, %%edi\n mov $62, %%eax\n syscall"      \
                     :                                                                             \
                     : "S"(sig)                                                                    \
                     : "rax", "rdi", "rcx", "r11", "memory")
#endif

#endif
