#include "query/repeats.h"

#include "base/hosted/messages.h"
#include "base/percent.h"
#include "profile/known_metrics.h"
#include "query/rank.h"

// The loader alone makes some thousands of turns.
enum { SPOTS = 5, LEAST_TURNS = 20000, SMALLEST_PART = 200 };

bool fg_repeats_advise(const fg_groups *spots, fg_chars *out)
{
    const fg_profile *profile = spots->profile;
    const fg_metric *cpu = fg_known_metrics_find(profile, FG_CPU);
    const fg_metric *rep = fg_known_metrics_find(profile, FG_REP);
    if (!cpu || !rep || fg_known_metrics_find(profile, FG_TIME))
        return false;
    uint64_t *costs = fg_groups_self(spots, cpu), *turns = fg_groups_self(spots, rep);
    uint64_t least = fg_column_sum(&cpu->self) / SMALLEST_PART;
    fg_ids ids = {0};
    fg_rank_highest(costs, spots->rows.count, SPOTS, &ids);
    bool is_found = false;
    for (size_t i = 0; i < ids.count && !is_found; i++) {
        uint32_t id = ids.items[i];
        is_found = turns[id] > costs[id] / 10 && turns[id] >= LEAST_TURNS && costs[id] >= least;
        if (is_found)
            fg_chars_format(out, "%s looks dearer than it is (%s rep): try " FG_WITH_TIME_MODEL ".",
                            fg_symbols_name(profile->symbols, spots->rows.items[id].function),
                            fg_percent_share(turns[id], costs[id]).text);
    }
    FG_RELEASE(&ids);
    fg_host_release(costs);
    fg_host_release(turns);
    return is_found;
}
