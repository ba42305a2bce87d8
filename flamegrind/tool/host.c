// The host interface inside Valgrind, whose core has no C library.
#include "tool/compat.h"

int memcmp(const void *a, const void *b, size_t length);
size_t strlen(const char *text);

int memcmp(const void *a, const void *b, size_t length)
{
    return VG_(memcmp)(a, b, length);
}

size_t strlen(const char *text)
{
    return VG_(strlen)(text);
}

void fg_host_out_of_memory(void)
{
    VG_(fmsg)("flamegrind: out of memory; a lower --max-contexts needs less\n");
    VG_(exit)(1);
}

void fg_host_fail(const char *condition, const char *file, int line)
{
    VG_(assert_fail)(False, condition, file, line, "", "");
}

void *fg_host_allocate(size_t size)
{
    return VG_(calloc)("flamegrind", 1, size ? size : 1);
}

void *fg_host_resize(void *block, size_t size)
{
    return VG_(realloc)("flamegrind", block, size ? size : 1);
}

void fg_host_release(void *block)
{
    if (block)
        VG_(free)(block);
}

// Valgrind's allocator only unmaps an area of several megabytes once all of it is free. It fills
// what is freed with junk, and keeps its links at the two ends.
void fg_host_give_back(void *block, size_t size)
{
    enum { NOT_NEEDED = 4, LINKS = 64 }; // the first is Linux's MADV_DONTNEED
    Addr start = VG_PGROUNDUP((Addr)block + LINKS), end = VG_PGROUNDDN((Addr)block + size - LINKS);
    fg_host_release(block);
    if (start < end)
        FG_SYSCALL(madvise, start, end - start, NOT_NEEDED);
}
