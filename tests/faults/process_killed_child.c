// flamegrind run
// Right: a warning, in the terminal and the page, that one process was killed and what it did is missing.
#include "spin.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void)
{
    int ready[2];
    char byte;
    pid_t child = pipe(ready) ? -1 : fork();
    if (child < 0)
        return 1;
    if (!child) {
        spin(10000000);
        _exit(write(ready[1], "x", 1) && pause());
    }
    if (read(ready[0], &byte, 1))
        kill(child, SIGKILL);
    wait(0);
}
