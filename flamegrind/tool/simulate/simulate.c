#include "tool/simulate/simulate.h"

#include "tool/simulate/accesses.h"
#include "tool/simulate/branches.h"
#include "tool/simulate/tallies.h"
#include "tool/simulate/time_model.h"
#include "tool/state.h"
#include "tool/warnings.h"

static bool simulates_caches, simulates_branches;
static fg_cache_geometry geometries[FG_CACHES];
static unsigned geometries_parsed; // the initial values, and then those that were given

// The description of cycles in profile/metrics.c gives these to users.
static const struct {
    fg_known_metric metric;
    unsigned cycles;
} prices[] = {
    {FG_CPU, 1}, {FG_I1_MISSES, 10}, {FG_D1_MISSES, 10}, {FG_LL_MISSES, 100}, {FG_MISPREDICTS, 15}};

static const char *parse_geometry(const char *value, void *target)
{
    geometries_parsed++;
    return fg_cache_parse_geometry(value, target);
}

static const fg_option options[] = {
    {"--cache-sim", "no|yes", "no",
     "count reads, writes and misses of simulated\ncaches, and estimate cycles",
     fg_options_parse_bool, &simulates_caches, FG_OPTION_COUNTS},
    {"--I1", "SIZE,WAYS,LINE", "32768,8,64", "the instruction cache", parse_geometry,
     &geometries[FG_CACHE_I1], FG_OPTION_COUNTS},
    {"--D1", "SIZE,WAYS,LINE", "32768,8,64", "the first-level data cache", parse_geometry,
     &geometries[FG_CACHE_D1], FG_OPTION_COUNTS},
    {"--LL", "SIZE,WAYS,LINE", "8388608,16,64", "the last-level cache", parse_geometry,
     &geometries[FG_CACHE_LL], FG_OPTION_COUNTS},
    {"--branch-sim", "no|yes", "no",
     "count branches, and those that a simulated\npredictor gets wrong", fg_options_parse_bool,
     &simulates_branches, FG_OPTION_COUNTS},
    {0}};

static void start(void)
{
    if (fg_simulate_is_on())
        fg_contexts_add_events(&fg_state.tracker->contexts);
    if (simulates_caches)
        fg_accesses_init(geometries);
}

bool fg_simulate_is_on(void)
{
    return simulates_caches || simulates_branches || fg_time_model_is_on();
}

static fg_metric_set metrics(void)
{
    return (simulates_caches ? fg_metrics_recorded_with(FG_WITH_CACHE_SIM) : 0) |
           (simulates_branches ? fg_metrics_recorded_with(FG_WITH_BRANCH_SIM) : 0);
}

void fg_simulate_statement(IRSB *out, const IRSB *in, Int index, fg_place place)
{
    if (fg_time_model_is_on())
        fg_time_model_statement(out, in, index, place);
    if (index == in->stmts_used) {
        fg_accesses_end_block(out);
        if (simulates_branches)
            fg_branches_end_block(out, place);
        return;
    }
    if (simulates_caches)
        fg_accesses_statement(out, in->stmts[index], place);
    if (simulates_branches)
        fg_branches_statement(out, in->stmts[index], place);
}

static void make_up(fg_node *context, fg_place place, Addr instruction)
{
    if (simulates_caches)
        fg_accesses_make_up(context, place, instruction);
}

// The caches and the predictor stay warm over a reset.
static void flush(void)
{
    if (fg_simulate_is_on())
        fg_tallies_flush();
}

static void add_multiple(fg_column *sum, const fg_column *column, unsigned factor)
{
    for (size_t row = 0; row < column->count; row++)
        fg_column_add(sum, row, column->items[row] * factor);
}

static void estimate_cycles(fg_profile *profile)
{
    fg_metric *cycles = fg_profile_metric(profile, fg_metric_definitions[FG_CYCLES].name);
    for (size_t i = 0; i < FG_COUNT_OF(prices); i++) {
        const fg_metric *events =
            fg_profile_metric(profile, fg_metric_definitions[prices[i].metric].name);
        if (!events)
            continue;
        add_multiple(&cycles->self, &events->self, prices[i].cycles);
        for (size_t k = 0, count = profile->stretch_costs.count; k < count; k++) {
            fg_stretch_cost cost = profile->stretch_costs.items[k];
            if (cost.metric == events->name)
                FG_PUSH(&profile->stretch_costs,
                        (fg_stretch_cost){cost.amount * prices[i].cycles, cost.stretch,
                                          cost.context, cycles->name});
        }
    }
}

static void record_geometries(fg_profile *profile)
{
    static const char *const names[FG_CACHES] = {"I1", "D1", "LL"};
    for (size_t kind = 0; kind < FG_CACHES; kind++) {
        const fg_cache_geometry *cache = &geometries[kind];
        char text[40];
        VG_(sprintf)(text, "%u,%u,%u", cache->size, cache->ways, cache->line_size);
        fg_profile_set_fact(profile, names[kind], text);
    }
}

static void complete(fg_profile *profile)
{
    if (simulates_caches) {
        estimate_cycles(profile);
        record_geometries(profile);
    } else if (geometries_parsed > FG_CACHES) {
        fg_warnings_add(profile, "--I1, --D1 and --LL have no effect without --cache-sim=yes.");
    }
}

const fg_hooks fg_simulate_hooks = {.options = options,
                                    .metrics = metrics,
                                    .start = start,
                                    .flush = flush,
                                    .complete = complete,
                                    .make_up = make_up};
