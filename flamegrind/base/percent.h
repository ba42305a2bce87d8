// Percentages for people. viewer/numbers.js writes the same.
#ifndef FG_BASE_PERCENT_H
#define FG_BASE_PERCENT_H

#include "base/host.h"

// Returned by value, so that `fg_percent_share(1, 3).text` can be an argument.
typedef struct {
    char text[32];
} fg_percent;

// "33.33%". Rounding never makes a part look like nothing or like the whole: those are "<0.01%"
// and ">99.99%".
fg_percent fg_percent_share(uint64_t part, uint64_t whole);

// "+33.33%", "-<0.01%", "no change" or "from 0". Only a fall to 0 is "-100.00%".
fg_percent fg_percent_change(uint64_t before, uint64_t after);

#endif
