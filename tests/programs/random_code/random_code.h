// Random sequences of amd64 instructions, for comparing code generators.
#ifndef RANDOM_CODE_H
#define RANDOM_CODE_H

#include <stdbool.h>
#include <stdint.h>

// Instructions address the first DATA_SIZE bytes at DATA. The page after that page is read-only,
// and the one after that is not mapped.
enum { DATA = 0x20000000, DATA_SIZE = 768, PAGE = 4096, LOOP_COUNTER = DATA + 2048 };
enum { SEQUENCE_SIZE = 2048 };

typedef struct {
    uint8_t bytes[SEQUENCE_SIZE];
    bool starts_instruction[SEQUENCE_SIZE];
    unsigned size;
} sequence;

void seed_random(uint64_t seed);
uint64_t random_word(void);
unsigned random_below(unsigned limit);

// Often a value at the edge of a range of integers or of floating-point numbers.
uint64_t random_value(void);

// It ends with a return, and keeps the stack balanced even if any instruction that faults is
// skipped.
void make_sequence(sequence *made);

#endif
