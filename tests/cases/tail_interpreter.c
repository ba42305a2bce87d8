// Handlers that hand on to one another by indirect tail calls return to frames already in the chain.
// build: $CC -O2 -g -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;run;add;burn 6000
// expect cpu: main;run;add;mul;burn 5000
// expect cpu: main;run;add;mul;sub;burn 7000
// expect cpu: main;run;add;sub;burn 7000
// expect cpu: main;run;add;sub;halt;burn 9
// expect cpu: main;burn 11
// expect cpu: burn 25020
#include "burn.h"

enum { LENGTH = 5, STEPS = 1000 * LENGTH };
static void (*code[STEPS + 1])(int at);

FN void add(int at)
{
    burn(1);
    code[at + 1](at + 1);
}
FN void mul(int at)
{
    burn(2);
    code[at + 1](at + 1);
}
FN void sub(int at)
{
    burn(3);
    code[at + 1](at + 1);
}
FN void halt(int at)
{
    (void)at;
    burn(4);
    BARRIER();
}
FN void run(void)
{
    code[0](0);
    BARRIER();
}

int main(void)
{
    void (*const round[LENGTH])(int) = {add, mul, sub, add, sub};
    for (int i = 0; i < STEPS; i++)
        code[i] = round[i % LENGTH];
    code[STEPS] = halt;
    run();
    burn(5);
}
