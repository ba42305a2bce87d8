// With no argument it leaks 4,096 bytes in old_leak. With one it leaks 3,200 in new_leak instead.
// Right: --error-exitcode=9 gives 9. With --suppressions=gate_leaks.supp and no argument, leaked is 0 and so is
// the status. check --no-new=leaked fails from the first run to the second.
#include "spin.h"
#include <stdlib.h>
void *volatile kept;
FN void old_leak(void)
{
    kept = malloc(4096);
    kept = 0;
}
FN void new_leak(void)
{
    for (int i = 0; i < 100; i++)
        kept = malloc(32);
    kept = 0;
}
int main(int argc, char **argv)
{
    (void)argv;
    argc > 1 ? new_leak() : old_leak();
}
