// A handler is stacked on what it interrupted, even on another handler, and leaves no trace.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// expect cpu: main;work;[signal SIGUSR1];on_usr1;burn 602
// expect cpu: main;work;[signal SIGUSR1];on_usr1;[signal SIGUSR2];on_usr2;burn 601
// expect cpu: main;other;raise;...;[signal SIGUSR2];on_usr2;burn 601
// expect cpu: main;work;burn 801
// expect cpu: main;burn 11
// expect cpu: burn 2616
// expect calls: main;work;[signal SIGUSR1];on_usr1 1
// expect alloc: main;work;[signal SIGUSR1];on_usr1;[signal SIGUSR2];on_usr2;malloc 1001
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

FN void on_usr2(int sig)
{
    (void)sig;
    burn(300);
    free(malloc(1001));
}
FN void on_usr1(int sig)
{
    (void)sig;
    burn(100);
    SEND_SELF(SIGUSR2);
    burn(200);
}
FN void work(void)
{
    SEND_SELF(SIGUSR1);
    burn(400);
}
FN void other(void) { raise(SIGUSR2); }

int main(void)
{
    signal(SIGUSR1, on_usr1);
    signal(SIGUSR2, on_usr2);
    work();
    other();
    burn(5);
}
