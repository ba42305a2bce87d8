// A forked child keeps its inherited stack but reports only what it did after the fork.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// processes: 2
// expect cpu: main;before;burn 201
// expect cpu: main;split;in_child;burn 401
// expect cpu: main;split;in_parent;burn 601
// expect cpu: main;burn 22
// expect cpu: burn 1225
// expect calls: main;before 1
// expect alloc: main;before;malloc 3003
// expect alloc: main;split;in_child;malloc 4004
// expect live: main;before;malloc 3003
// expect live: main;split;in_child;malloc 4004
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static void *inherited;

FN void before(void)
{
    burn(100);
    inherited = malloc(1001);
    KEEP(malloc(2002));
}
FN void in_child(void)
{
    burn(200);
    free(inherited);
    KEEP(malloc(4004));
}
FN void in_parent(void)
{
    int status;
    CHECK(wait(&status) > 0 && status == 0);
    burn(300);
}
FN void split(void)
{
    if (fork() == 0)
        in_child();
    else
        in_parent();
}

int main(void)
{
    before();
    split();
    burn(5);
}
