// The metrics that the tool records. Readers take a profile's metrics from the profile itself.
#ifndef FG_PROFILE_METRICS_H
#define FG_PROFILE_METRICS_H

#include "base/host.h"

enum {
    FG_METRIC_ESTIMATE = 1 << 0,     // to be labelled as an estimate wherever it is shown
    FG_METRIC_DETAIL = 1 << 1,       // describes another metric; not offered as a graph of its own
    FG_METRIC_HEAP = 1 << 2,         // its leaves are allocator entry points
    FG_METRIC_UNREPEATABLE = 1 << 3, // differs between runs; its description says why
    FG_METRIC_FLAG_COUNT = 4
};

// How the profile spells flag 1 << i.
extern const char *const fg_metric_flag_names[FG_METRIC_FLAG_COUNT];

// Requests of up to 16 bytes, up to 64, and so on to 1 MiB; the last class is everything larger.
enum { FG_SIZE_CLASSES = 10 };

// A profile lists its metrics in this order. Nothing else depends on it.
typedef enum {
    FG_CPU,
    FG_CALLS,
    FG_READS,
    FG_WRITES,
    FG_I1_MISSES,
    FG_D1_MISSES,
    FG_LL_MISSES,
    FG_BRANCHES,
    FG_MISPREDICTS,
    FG_CYCLES,
    FG_TIME,
    FG_TIME_COMPUTING,
    FG_TIME_MEMORY,
    FG_TIME_MISPREDICTS,
    FG_TIME_KERNEL,
    FG_SYSCALLS,
    FG_WAIT,
    FG_STACK,
    FG_FALSE_SHARING,
    FG_ALLOC,
    FG_ALLOCS,
    FG_PEAK,
    FG_LIVE,
    FG_LEAKED,
    FG_TEMPORARY,
    FG_REALLOCS,
    FG_LIFETIME,
    FG_HEAP_READ,
    FG_HEAP_WRITTEN,
    FG_UNTOUCHED,
    FG_DEFINITELY_LOST,
    FG_INDIRECTLY_LOST,
    FG_POSSIBLY_LOST,
    FG_STILL_REACHABLE,
    FG_SUPPRESSED,
    FG_TAIL_CALLED,
    FG_FIRST_SIZE_CLASS,
    FG_LAST_SIZE_CLASS = FG_FIRST_SIZE_CLASS + FG_SIZE_CLASSES - 1,
    FG_REP,
    FG_KNOWN_METRICS
} fg_known_metric;

// A set of known metrics, as bits.
typedef uint64_t fg_metric_set;
#define FG_METRIC_BIT(metric) ((fg_metric_set)1 << (metric))
_Static_assert(FG_KNOWN_METRICS < 64, "a set has a bit for each metric");

// Where the tool keeps a metric while it records.
typedef enum {
    FG_STORED_NOWHERE,   // it is worked out from others, or is not the tool's
    FG_STORED_IN_NODE,   // in a counter of each context, which generated code adds to
    FG_STORED_IN_COLUMN, // by context, by helpers
    FG_STORED_IN_HEAP,   // by allocating stack
} fg_metric_storage;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that in which rows read
typedef struct {
    const char *name;
    const char *unit; // a plural noun: "instructions", "bytes"
    unsigned flags;
    const char *description;
    fg_metric_storage storage;
    const char *option; // without which the tool does not record it, or NULL
} fg_metric_definition;

extern const fg_metric_definition fg_metric_definitions[FG_KNOWN_METRICS];

#define FG_WITH_CACHE_SIM "--cache-sim=yes"
#define FG_WITH_BRANCH_SIM "--branch-sim=yes"
#define FG_WITH_TIME_MODEL "--time-model=yes"
#define FG_WITH_SYSCALLS "--syscalls=yes"
#define FG_WITH_HEAP_USE "--heap-use=yes"
#define FG_WITH_STACKS "--stacks=yes"
#define FG_WITH_SHARING "--sharing=yes"
#define FG_WITH_LEAK_CHECK "--leak-check=yes"

// The metrics that an option records, or for NULL those that need none.
fg_metric_set fg_metrics_recorded_with(const char *option);

#endif
