// --collect-in=bench --trace-children=yes
// Right: child_work is counted, since its process was started inside the region.
#include "spin.h"
#include <sys/wait.h>
#include <unistd.h>
FN void child_work(void) { spin(1000000); }
FN void bench(char *self)
{
    if (!fork())
        _exit(execl(self, self, "child", (char *)0));
    wait(0);
}
int main(int argc, char **argv) { argc > 1 ? child_work() : bench(argv[0]); }
