// The metrics that count a part of something else, as misses are a part of the accesses.
#ifndef FG_QUERY_RATES_H
#define FG_QUERY_RATES_H

#include "profile/profile.h"

enum { FG_RATE_TERMS = 2 };

typedef struct {
    const char *words;                     // for the whole: "reads and writes"; NULL for no rate
    const fg_metric *whole[FG_RATE_TERMS]; // to be added up; NULL for one that is not there
} fg_rate;

fg_rate fg_rates_find(const fg_profile *profile, const fg_metric *metric);

// The total that the metric's is a part of, or 0.
uint64_t fg_rates_whole(fg_rate rate);

#endif
