// As root, in a folder that only root can write: flamegrind run. Pre-fork servers do this.
// Right: serve is in the result.
#include "spin.h"
#include <sys/wait.h>
#include <unistd.h>
FN void serve(void) { spin(10000000); }
int main(void)
{
    if (!fork()) {
        if (setgid(65534) || setuid(65534))
            _exit(9);
        serve();
        _exit(0);
    }
    wait(0);
}
