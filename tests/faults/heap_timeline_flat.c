// The timeline, in the page and in report
// Right: 50 MiB for the first tenth of the run, 0 for the next eight, and 20 MiB for the last.
#include "spin.h"
#include <stdlib.h>
void *volatile table;
int main(void)
{
    table = malloc(50 << 20);
    spin(5000000);
    free(table);
    spin(40000000);
    table = malloc(20 << 20);
    spin(5000000);
}
