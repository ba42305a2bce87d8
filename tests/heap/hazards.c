// Memory that faults when it is read, or is too large to read.
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common.h"

enum { PAGE = 4096, READ_WRITE = PROT_READ | PROT_WRITE, GUARD_INSTALL = 102 };

void *volatile globals[2];

static char *map(size_t size, int flags, int fd)
{
    char *start = mmap(NULL, size, READ_WRITE, flags, fd, 0);
    if (start == MAP_FAILED)
        abort();
    return start;
}

FN void truncated_file(void)
{
    int fd = open("mapped", O_RDWR | O_CREAT, 0600);
    if (ftruncate(fd, 2 * PAGE))
        abort();
    *(void **)map(2 * PAGE, MAP_SHARED, fd) = BLOCK(100);
    KEEP(map(64 * PAGE, MAP_SHARED, fd));
    KEEP(map(2 * PAGE, MAP_SHARED, fd));
    if (ftruncate(fd, PAGE))
        abort();
}

FN void protected_block(void)
{
    void **block = aligned_alloc(PAGE, 3 * PAGE);
    memset(block, 0, 3 * PAGE);
    block[2 * PAGE / sizeof *block] = BLOCK(200);
    mprotect((char *)block + PAGE, PAGE, PROT_NONE);
    globals[0] = block;
}

// Older kernels refuse the advice.
FN void guard_region(void)
{
    char *start = map(8 * PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    madvise(start, 2 * PAGE, GUARD_INSTALL);
    *(void **)(start + 2 * PAGE) = BLOCK(300);
}

FN void huge_mapping(void)
{
    size_t size = (size_t)1 << (sizeof size == 8 ? 34 : 29);
    char *start = map(size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    *(void **)(start + size - PAGE) = BLOCK(400);
}

FN void device(void) { *(void **)map(PAGE, MAP_PRIVATE, open("/dev/zero", O_RDWR)) = BLOCK(500); }

FN void read_only(void)
{
    char *start = map(PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    *(void **)start = BLOCK(600);
    mprotect(start, PAGE, PROT_READ);
}

FN void lost(void) { KEEP(BLOCK(700)); }

int main(int count, char **arguments)
{
    (void)arguments;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    lost();
    truncated_file();
    protected_block();
    guard_region();
    huge_mapping();
    device();
    read_only();
    if (count > 1)
        abort();
}
