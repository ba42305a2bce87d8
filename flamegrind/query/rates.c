#include "query/rates.h"

#include "profile/known_metrics.h"

static const struct {
    fg_known_metric part;
    const char *words;
    size_t count;
    fg_known_metric whole[FG_RATE_TERMS];
} rates[] = {
    {FG_I1_MISSES, "instructions", 1, {FG_CPU}},
    {FG_D1_MISSES, "reads and writes", 2, {FG_READS, FG_WRITES}},
    {FG_LL_MISSES, "first-level misses", 2, {FG_I1_MISSES, FG_D1_MISSES}},
    {FG_MISPREDICTS, "branches", 1, {FG_BRANCHES}},
    {FG_TEMPORARY, "allocations", 1, {FG_ALLOCS}},
    {FG_REALLOCS, "allocations", 1, {FG_ALLOCS}},
};

fg_rate fg_rates_find(const fg_profile *profile, const fg_metric *metric)
{
    fg_rate rate = {0};
    for (size_t i = 0; i < FG_COUNT_OF(rates); i++) {
        if (metric != fg_known_metrics_find(profile, rates[i].part))
            continue;
        rate.words = rates[i].words;
        for (size_t term = 0; term < rates[i].count; term++)
            rate.whole[term] = fg_known_metrics_find(profile, rates[i].whole[term]);
    }
    return rate;
}

uint64_t fg_rates_whole(fg_rate rate)
{
    uint64_t sum = 0;
    for (size_t term = 0; term < FG_RATE_TERMS; term++)
        sum += rate.whole[term] ? fg_column_sum(&rate.whole[term]->self) : 0;
    return sum;
}
