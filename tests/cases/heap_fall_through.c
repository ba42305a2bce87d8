// Code that runs on into an allocator passes it the arguments that it has just set.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: amd64
// expect alloc: main;use;...;malloc 2002
// expect allocs: main;use;... 2
// expect cpu: main;use;fixed_size 4
// expect cpu: main;use;fixed_size;malloc 6
#include "burn.h"

// The two instructions fill the 16 bytes before malloc, which overwrites its argument at once.
ASM_DECLARE void *fixed_size(long ignored);
ASM_FN(fixed_size, "movabs $1001, %rdi\n .byte 0x66, 0x0f, 0x1f, 0x44, 0, 0");
ASM_FN(malloc, "lea arena(%rip), %rdi\n mov %rdi, %rax\n ret");

__attribute__((used)) static char arena[4096];

FN void use(void) { KEEP(fixed_size(1)); }

int main(void)
{
    use();
    use();
}
