// A handler on an alternate stack, below or above the interrupted frames, is still stacked on them.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;on_static;victim;[signal SIGUSR1];handler;step;burn 201
// expect cpu: main;on_static;victim;burn 401
// expect cpu: main;on_local;victim;[signal SIGUSR1];handler;step;burn 201
// expect cpu: main;on_local;victim;burn 401
// expect cpu: main;burn 11
// expect cpu: burn 1215
#include <signal.h>
#include <unistd.h>

#include "burn.h"

enum { SIZE = 65536 };

FN void step(void) { burn(100); }
FN void handler(int sig)
{
    (void)sig;
    step();
}

FN void victim(char *stack)
{
    stack_t ss = {.ss_sp = stack, .ss_size = SIZE};
    CHECK(sigaltstack(&ss, 0) == 0);
    SEND_SELF(SIGUSR1);
    burn(200);
}

FN void on_static(void)
{
    static char stack[SIZE];
    victim(stack);
}
FN void on_local(char *stack) { victim(stack); }

int main(void)
{
    char stack[SIZE];
    struct sigaction sa = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &sa, 0);
    on_static();
    on_local(stack);
    burn(5);
}
