// Hash functions. They depend on neither the run nor the word size.
#ifndef FG_BASE_HASH_H
#define FG_BASE_HASH_H

#include "base/host.h"

static inline uint32_t fg_hash_number(uint64_t number)
{
    number *= UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(((number ^ number >> 32) * UINT64_C(0xd6e8feb86659fd93)) >> 32);
}

uint32_t fg_hash_bytes(const void *bytes, size_t length);

// Adler-32, as in zlib: start from 1 and pass the result back in to go on.
uint32_t fg_hash_adler32(uint32_t checksum, const void *bytes, size_t length);

#endif
