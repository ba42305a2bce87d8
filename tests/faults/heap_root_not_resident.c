// The only pointer is in a shared page that is not resident, and keeps its contents.
// Right: leaked 0, as in Memcheck.
#include "spin.h"
#include <stdlib.h>
#include <sys/mman.h>
void **volatile table;
FN void store(void) { table[1024] = malloc(1000); }
FN void wipe(void)
{
    for (volatile char bytes[8192], *at = bytes; at < bytes + 8192;)
        *at++ = 0;
}
int main(void)
{
    table = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    store();
    wipe();
    madvise(table, 1 << 20, MADV_DONTNEED);
}
