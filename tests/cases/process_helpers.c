// system, popen and a raw clone each make a process that reports only its own work.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: native
// processes: 4
// expect cpu: main;before;burn 201
// expect cpu: cloned;burn 401
// expect cpu: main;burn 11
// expect cpu: burn 613
// expect alloc: main;before;malloc 1001
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "burn.h"

FN void before(void)
{
    burn(100);
    KEEP(malloc(1001));
}
FN int cloned(void *arg)
{
    burn(200);
    return arg != 0;
}

int main(void)
{
    static char stack[65536];
    int status;
    before();
    CHECK(system("exit 0") == 0);
    CHECK(pclose(popen("exit 0", "r")) == 0);
    CHECK(clone(cloned, stack + sizeof stack, SIGCHLD, 0) > 0 && wait(&status) > 0 && status == 0);
    burn(5);
}
