// Hand-written code that jumps by returning, returns by jumping, pops its arguments, returns two
// levels at once, runs on into the next function, or shares another's tail.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect cpu: main;use;return_as_jump;target;burn 201
// expect cpu: main;use;jump_as_return 2
// expect cpu: main;use;pushes;pops_argument 1
// expect cpu: main;use;pushes 3
// expect cpu: main;use;skips_data 2
// expect cpu: main;use;skips_data;past_data 2
// expect cpu: main;use;two_levels 1
// expect cpu: main;use;two_levels;returns_twice 2
// expect cpu: main;use;runs_on 2
// expect cpu: main;use;...;run_into 4
// expect cpu: main;use;borrower 2
// expect cpu: main;use;borrower;lender 3
// expect cpu: main;use;burn 147
// expect cpu: main;burn 11
// expect cpu: burn 359
#include "burn.h"

FN void target(void) { burn(100); }

void return_as_jump(void), jump_as_return(void), pushes(void), skips_data(void);
void two_levels(void), runs_on(void), borrower(void);

ASM_FN(return_as_jump, "lea target(%rip), %rax\n push %rax\n ret");
ASM_FN(jump_as_return, "pop %rax\n jmp *%rax");
ASM_FN(pushes, "push $1\n call pops_argument\n ret");
ASM_FN(pops_argument, "ret $8");
ASM_FN(skips_data, "call past_data\n .long 0\n ret");
ASM_FN(past_data, "addq $4, (%rsp)\n ret");
ASM_FN(two_levels, "call returns_twice\n ud2");
ASM_FN(returns_twice, "pop %rax\n ret");
ASM_FN(runs_on, ".byte 0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0\n .byte 0x0f, 0x1f, 0x80, 0, 0, 0, 0");
ASM_FN(run_into, NOPS(3) "ret"); // The two long no-ops above fill the 16 bytes before it.
ASM_FN(borrower, "nop\n jmp .Lshared");
ASM_FN(lender, "ud2\n .Lshared: nop\n nop\n ret");

FN void use(void (*odd)(void))
{
    odd();
    burn(10);
}

int main(void)
{
    use(return_as_jump);
    use(jump_as_return);
    use(pushes);
    use(skips_data);
    use(two_levels);
    use(runs_on);
    use(borrower);
    burn(5);
}
