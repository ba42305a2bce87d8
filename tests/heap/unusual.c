// Memory and libraries that are come by in unusual ways. Argument 1 says which.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "../../flamegrind/flamegrind.h"
#include "common.h"

enum { MIB = 1 << 20, READ_WRITE = PROT_READ | PROT_WRITE };

FN void store(void **table) { table[1024] = malloc(1000); }

FN void evicted(int fd)
{
    if (ftruncate(fd, MIB))
        abort();
    void **table = mmap(NULL, MIB, READ_WRITE, MAP_SHARED, fd, 0);
    store(table);
    msync(table, MIB, MS_SYNC);
    madvise(table, MIB, MADV_DONTNEED);
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
}

// Prints how many pages there are after a search. Only root can open the page map by then.
FN void untouched(void)
{
    static unsigned char pages[256 * MIB / 4096];
    void **table = mmap(NULL, (size_t)256 * MIB, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    store(table);
    if ((!getuid() && setuid(65534)) || prctl(PR_SET_DUMPABLE, 0))
        abort();
    FLAMEGRIND_SNAPSHOT(NULL);
    int count = mincore(table, (size_t)256 * MIB, pages);
    for (size_t i = 0; i < sizeof pages; i++)
        count += pages[i] & 1;
    printf("%d\n", count);
}

FN void pool(size_t used)
{
    char *start = mmap(NULL, (size_t)64 * MIB, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; at < used; at += 4096)
        start[at] = 1;
    munmap(start, (size_t)64 * MIB);
}

FN void call(void *library, const char *name)
{
    void *(*function)(size_t) = (void *(*)(size_t))dlsym(library, name);
    KEEP(function(12345));
}

FN void from_memfd(const char *path)
{
    int fd = memfd_create("plugin", 0);
    char name[32];
    sendfile(fd, open(path, O_RDONLY), NULL, MIB);
    snprintf(name, sizeof name, "/proc/self/fd/%d", fd);
    void *library = dlopen(name, RTLD_NOW);
    close(fd);
    call(library, "plugged");
}

int main(int argc, char **argv)
{
    if (!strcmp(argv[1], "file"))
        evicted(open("table", O_RDWR | O_CREAT, 0600));
    if (!strcmp(argv[1], "memory"))
        evicted(memfd_create("table", 0));
    if (!strcmp(argv[1], "untouched"))
        untouched();
    if (!strcmp(argv[1], "pool"))
        pool(strtoul(argv[argc - 1], NULL, 10) * MIB);
    if (!strcmp(argv[1], "dlmopen"))
        call(dlmopen(LM_ID_NEWLM, "libc.so.6", RTLD_NOW), "malloc");
    if (!strcmp(argv[1], "memfd"))
        from_memfd(argv[2]);
}
