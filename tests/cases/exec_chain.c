// Each of several images of one process, and of its child, leaves a profile of its own.
// build: $CC -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC"
// only: native
// flags: --trace-children=yes
// processes: 6
// expect cpu: main;image;burn 1005
// expect cpu: main;last;burn 802
// expect cpu: burn 1807
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

// The first image forks. Each process then runs two more, looking through a PATH that mostly fails.
FN void image(int argc)
{
    char *arguments[] = {"program", "1", argc == 2 ? "2" : 0, 0};
    burn(100);
    if (argc == 1)
        CHECK(fork() >= 0);
    if (argc < 3)
        execvp("program", arguments);
}

FN void last(void)
{
    wait(0);
    burn(200);
}

int main(int argc, char **argv)
{
    (void)argv;
    setenv("PATH", "/no/such:/nor/this:.", 1);
    image(argc);
    last();
}
