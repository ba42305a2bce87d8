#include "base/hash.h"

uint32_t fg_hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = length, word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        fg_copy(&word, next, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    for (word = 0; length; length--)
        word = word << 8 | *next++;
    return fg_hash_number(hash ^ word);
}

uint32_t fg_hash_adler32(uint32_t checksum, const void *bytes, size_t length)
{
    enum { MODULUS = 65521, LONGEST_RUN = 5552 }; // the most bytes that cannot overflow the sums
    const unsigned char *next = bytes;
    uint32_t low = checksum & 0xffff, high = checksum >> 16;
    while (length) {
        size_t run = FG_MIN(length, (size_t)LONGEST_RUN);
        for (length -= run; run; run--) {
            low += *next++;
            high += low;
        }
        low %= MODULUS;
        high %= MODULUS;
    }
    return high << 16 | low;
}
