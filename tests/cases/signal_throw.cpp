// An exception thrown by a fault's handler unwinds through the signal frame.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -fnon-call-exceptions
// only: amd64 gcc
// expect cpu: main;catcher;victim;[signal SIGSEGV];handler;burn 603
// expect cpu: main;catcher;victim;Guard::~Guard;burn 1203
// expect cpu: main;catcher;burn 1803
// expect cpu: main;burn 11
// expect cpu: burn 3620
// flags: --px-default=allregs-at-mem-access --px-file-backed=allregs-at-mem-access
#include <csignal>

#include "burn.h"

struct Guard {
    FN ~Guard() { burn(200); }
};

FN void handler(int sig)
{
    burn(100);
    throw sig;
}
FN void victim(int *p)
{
    Guard guard;
    *p = 1;
}
FN void catcher()
{
    try {
        victim(nullptr);
    } catch (int) {
        burn(300);
    }
}

int main()
{
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_NODEFER;
    sigaction(SIGSEGV, &action, nullptr);
    for (int i = 0; i < 3; i++)
        catcher();
    burn(5);
}
