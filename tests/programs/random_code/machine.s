# run_sequence(code) loads every register from `machine`, calls the code, and stores them again.
        .intel_syntax noprefix
        .set    FLAGS, 128
        .set    MXCSR, 136
        .set    VECTORS, 144
        .set    X87, 656

        .macro  each_register action
        .set    number, 0
        .irp    name, rax, rcx, rdx, rbx, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        \action \name, 8 * number
        .set    number, number + 1
        .endr
        .endm
        .macro  load name, offset:vararg
        mov     \name, [rip + machine + \offset]
        .endm
        .macro  store name, offset:vararg
        mov     [rip + machine + \offset], \name
        .endm

        .text
        .globl  run_sequence, resume
        .type   run_sequence, @function
run_sequence:
        .irp    name, rbx, rbp, r12, r13, r14, r15, rdi
        push    \name
        .endr
        fninit
        .irp    n, 0, 1, 2, 3
        fld     qword ptr [rip + machine + 8 * \n]
        .endr
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu ymm\n, [rip + machine + VECTORS + 32 * \n]
        .endr
        ldmxcsr [rip + machine + MXCSR]
        push    [rip + machine + FLAGS]
        popfq
        each_register load
        call    [rsp]
        each_register store
        pushfq
        pop     [rip + machine + FLAGS]
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu [rip + machine + VECTORS + 32 * \n], ymm\n
        .endr
        fnsave  [rip + machine + X87]
        mov     dword ptr [rsp], 0x1f80
        ldmxcsr [rsp]
        .irp    name, rdi, r15, r14, r13, r12, rbp, rbx
        pop     \name
        .endr
        ret
        .size   run_sequence, . - run_sequence

# A signal handler comes back through this, which gives the flags a known value.
        .type   resume, @function
resume:
        cmp     rax, rbx
        jmp     [rip + resume_at]
        .size   resume, . - resume

        .section .note.GNU-stack, "", @progbits
