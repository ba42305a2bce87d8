// Indirect jumps inside a function (a switch table, computed goto) are not calls.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;choose;red;burn 42
// expect cpu: main;choose;green;burn 102
// expect cpu: main;choose;burn 222
// expect cpu: main;interpret;red;burn 603
// expect cpu: main;interpret;green;burn 802
// expect cpu: main;burn 11
// expect cpu: burn 1782
// expect calls: main;choose 6
// expect calls: main;interpret 1
#include "burn.h"

FN void red(long n) { burn(n); }
FN void green(long n) { burn(n); }

FN void choose(int op)
{
    switch (op) {
    case 0: red(5); break;
    case 1: green(20); break;
    case 2: burn(50); break;
    case 3: red(15); break;
    case 4: green(30); break;
    case 5: burn(60); break;
    }
}

FN void interpret(const char *pc)
{
    static void *const ops[] = {&&op_red, &&op_green, &&op_halt};
    goto *ops[*pc++ - '0'];
op_red:
    red(100);
    goto *ops[*pc++ - '0'];
op_green:
    green(200);
    goto *ops[*pc++ - '0'];
op_halt:
    return;
}

int main(void)
{
    for (int op = 0; op < 6; op++)
        choose(op);
    interpret("010102");
    burn(5);
}
