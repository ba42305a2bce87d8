// Assembly functions have their names even without a size or a type. Their local labels are no frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;no_size 5
// expect cpu: main;no_type 3
// expect cpu: main;no_type;burn 201
// expect calls: ^;_start 2
// expect cpu: __GI_* 0
// expect cpu: program+0x* 0
#include "burn.h"

ASM_DECLARE void no_size(void);
ASM_DECLARE void no_type(long n);
__asm__(".pushsection .text\n .p2align 4\n"
        ".type no_size, %function\n .globl no_size\n no_size:" NOPS(2) "no_size.inside:" NOPS(
            2) "ret\n"
               ".globl no_type\n no_type:" NOPS(2) JUMP "burn\n"
                                                        ".popsection");

int main(void)
{
    no_size();
    no_type(100);
}
