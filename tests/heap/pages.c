// Maps, moves and unmaps pages.
#define _GNU_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "common.h"

enum { PAGE = 4096 };

FN char *map(char *address, size_t pages)
{
    char *start = mmap(address, pages * PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0), -1, 0);
    KEEP(start);
    return start;
}

FN void holes(void)
{
    char *start = map(NULL, 10);
    munmap(start, PAGE);
    munmap(start + 4 * PAGE, 2 * PAGE);
    munmap(start + 9 * PAGE, 1);
}

FN void overlay(char *address) { KEEP(map(address, 2)); }
FN void overlaid(void) { overlay(map(NULL, 5) + PAGE); }

FN void moved(void)
{
    char *start = map(NULL, 4);
    KEEP(mremap(start, 3 * PAGE, 20 * PAGE, MREMAP_MAYMOVE));
}

FN void shrunk(void) { KEEP(mremap(map(NULL, 8), 8 * PAGE, PAGE, 0)); }

FN void data_segment(void)
{
    KEEP(sbrk(10000));
    KEEP(sbrk(-3000));
}

FN void allocated(void) { free(BLOCK((1 << 24) - 100)); }

int main(void)
{
    holes();
    overlaid();
    moved();
    shrunk();
    data_segment();
    allocated();
}
