// The counts of folded text: decimal numbers, which are kept exact.
#ifndef FG_READ_COUNT_H
#define FG_READ_COUNT_H

#include "base/strings.h"

enum { FG_COUNT_DECIMALS = 18 };

typedef struct {
    uint64_t whole;
    uint64_t fraction; // in units of the last of FG_COUNT_DECIMALS places
} fg_count;

typedef enum {
    FG_COUNT_EXACT,
    FG_COUNT_ROUNDED, // it had more decimals than are kept
    FG_COUNT_ABSENT,  // the text is no kind of number
    FG_COUNT_NEGATIVE,
    FG_COUNT_TOO_LARGE,
    FG_COUNT_NOT_FINITE,
    FG_COUNT_PUNCTUATED, // 1,234 or 1.234.567
} fg_count_status;

fg_count_status fg_count_parse(fg_string text, fg_count *count);

// Both return false if the result does not fit.
bool fg_count_add(fg_count *sum, fg_count count);
bool fg_count_scale(fg_count count, unsigned decimals, uint64_t *scaled); // rounds to the nearest

// The fewest decimal places that hold the count.
unsigned fg_count_decimals(fg_count count);

// The exponent is at most 19.
uint64_t fg_count_power_of_ten(unsigned exponent);

#endif
