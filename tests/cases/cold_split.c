// A function's .cold part belongs to the function: jumping there and back adds no frame.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;work;rare;burn 603
// expect cpu: main;work;burn 189
// expect cpu: main;split 7
// expect cpu: main;burn 11
// expect cpu: burn 803
// expect calls: main;work 1
// expect calls: main;split 1
#include "burn.h"

FN __attribute__((cold)) void rare(void) { burn(100); }

FN void work(int n)
{
    for (int i = 0; i < n; i++) {
        if (i % 3 == 0)
            rare();
        burn(10);
    }
}

// The same shape by hand: three instructions in split and four in split.cold.
ASM_DECLARE void split(void);
ASM_FN(split, JUMP "split.cold\n .Lback: nop\n ret");
__asm__(".pushsection .text.unlikely, \"ax\", %progbits\n"
        ".type split.cold, %function\n"
        "split.cold: nop\n nop\n nop\n" JUMP ".Lback\n"
        ".size split.cold, . - split.cold\n"
        ".popsection");

int main(void)
{
    work(9);
    split();
    burn(5);
}
