// A malloc family that never reuses memory unless told to, and calls a hook where it could block.
#ifndef OWN_MALLOC_H
#define OWN_MALLOC_H

#include <string.h>

#include "burn.h"

static _Alignas(16) char arena[1 << 20];
static size_t used;
static void *next_block; // if set, what malloc returns next

static void in_malloc(size_t size), in_realloc(void *old);

FN void *malloc(size_t size)
{
    in_malloc(size);
    void *block = __atomic_exchange_n(&next_block, 0, __ATOMIC_SEQ_CST);
    return block ? block : arena + __atomic_fetch_add(&used, 8192, __ATOMIC_SEQ_CST);
}

FN void free(void *block) { KEEP(block); }
FN void *calloc(size_t count, size_t size) { return malloc(count * size); }

FN void *realloc(void *old, size_t size)
{
    void *block = malloc(size);
    if (old)
        memcpy(block, old, 4096);
    free(old);
    in_realloc(old);
    return block;
}

#endif
