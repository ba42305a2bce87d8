# The amd64 instructions with the most, or the oddest, memory accesses, in the longest blocks.

.macro repeat count, first, second=""
    jmp 1f
1:  .rept \count
    \first
    \second
    .endr
.endm

.globl _start
_start:
    lea memory(%rip), %rbx
    repeat 100, "pushq 60(%rbx)"
    repeat 100, "popq 124(%rbx)"
    repeat 100, "lock addq $1, 256(%rbx)", "incl 4094(%rbx)"
    repeat 100, "lock cmpxchg16b 512(%rbx)"
    repeat 100, "fldt 2040(%rbx)", "fstpt 3064(%rbx)"
    repeat 4, "fxsave 1024(%rbx)", "fxrstor 1024(%rbx)"
    mov %rbx, %rsi
    lea 8190(%rbx), %rdi
    repeat 100, movsq
    mov $3000, %ecx
    rep movsb

    # Half of the lanes are masked off.
    vpcmpeqd %xmm1, %xmm1, %xmm1
    vpxor %ymm2, %ymm2, %ymm2
    repeat 100, "vpmaskmovd 12280(%rbx), %ymm1, %ymm0"
    repeat 100, "vpmaskmovd %ymm0, %ymm1, 13000(%rbx)"
    repeat 100, "vfmadd231ps 8190(%rbx), %ymm2, %ymm0"
    repeat 100, "vmovdqa %ymm1, %ymm3", "vpgatherdd %ymm3, (%rbx, %ymm2, 4), %ymm0"
    mov $7, %eax
    xor %edx, %edx
    repeat 2, "xsave 14336(%rbx)", "xrstor 14336(%rbx)"

    mov $60, %eax
    xor %edi, %edi
    syscall

.bss
.p2align 12
memory:
    .zero 16384

.section .note.GNU-stack, "", @progbits
