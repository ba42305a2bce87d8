// The host interface for programs that have a C library.
#include "base/host.h"

#include <stdio.h>
#include <stdlib.h>

void fg_host_out_of_memory(void)
{
    (void)fputs("flamegrind: out of memory\n", stderr);
    exit(2);
}

static void *checked(void *block)
{
    if (!block)
        fg_host_out_of_memory();
    return block;
}

void *fg_host_allocate(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

void *fg_host_resize(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1));
}

void fg_host_release(void *block)
{
    free(block);
}

void fg_host_fail(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "flamegrind: internal error at %s:%d: %s is false\n", file, line,
                  condition);
    abort();
}

void fg_host_give_back(void *block, size_t size)
{
    (void)size;
    free(block);
}
