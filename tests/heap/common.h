// What the heap tests' programs share.
#ifndef COMMON_H
#define COMMON_H

#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define FN __attribute__((noinline))
#else
#define FN __attribute__((noipa))
#endif
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

// A block with no old pointers in it.
#define BLOCK(size)                                                                                \
    ({                                                                                             \
        void **block_ = (void **)malloc(size);                                                     \
        KEEP(block_);                                                                              \
        memset(block_, 0, size);                                                                   \
        KEEP(block_);                                                                              \
        block_;                                                                                    \
    })

#endif
