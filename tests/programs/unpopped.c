// Pushes 40,000 frames and pops them only at the end: in a loop or a recursion (argument 1), with
// one name or many (argument 2).
#include "flamegrind.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 40000 };

static void *volatile block;
static int names;

__attribute__((noinline)) static void step(int number)
{
    char name[32];
    snprintf(name, sizeof name, "job%d", number % names);
    FLAMEGRIND_PUSH_FRAME(name);
    block = malloc(1);
    free(block);
}

__attribute__((noinline)) static void descend(int number)
{
    step(number);
    if (number + 1 < FRAMES)
        descend(number + 1);
    block = NULL;
}

int main(int argc, char **argv)
{
    names = argc > 2 && argv[2][0] == 'm' ? FRAMES : 1;
    if (argv[1][0] == 'r')
        descend(0);
    else
        for (int number = 0; number < FRAMES; number++)
            step(number);
    for (int number = 0; number < FRAMES; number++)
        FLAMEGRIND_POP_FRAME();
    FLAMEGRIND_PUSH_FRAME("py:<listcomp>");
    FLAMEGRIND_PUSH_FRAME("get<user>(id)");
    block = malloc(1000000);
    return 0;
}
