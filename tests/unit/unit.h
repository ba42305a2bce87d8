// What every unit test includes: cmocka, and random numbers that are the same in every run.
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return state ^ state >> 32;
}

static inline uint32_t random_below(size_t limit)
{
    return (uint32_t)((random_bits() >> 16) % limit);
}

#endif
