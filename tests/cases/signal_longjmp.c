// siglongjmp out of a handler drops the handler, its signal frame and the interrupted frames.
// build: $CC -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;guarded;victim;[signal SIGUSR1];handler;burn 2010
// expect cpu: main;guarded;recovered;burn 4010
// expect cpu: main;burn 11
// expect cpu: burn 6031
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "burn.h"

static sigjmp_buf env;

FN void handler(int sig)
{
    burn(100);
    siglongjmp(env, sig);
}
FN void victim(void)
{
    SEND_SELF(SIGUSR1);
    burn(9999);
}
FN void recovered(void) { burn(200); }

FN void guarded(void)
{
    if (!sigsetjmp(env, 1))
        victim();
    recovered();
}

int main(void)
{
    signal(SIGUSR1, handler);
    for (int i = 0; i < 10; i++)
        guarded();
    burn(5);
}
