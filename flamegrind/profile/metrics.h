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
    FG_SYSCALLS,
    FG_WAIT,
    FG_ALLOC,
    FG_ALLOCS,
    FG_PEAK,
    FG_LIVE,
    FG_LEAKED,
    FG_TEMPORARY,
    FG_REALLOCS,
    FG_LIFETIME,
    FG_DEFINITELY_LOST,
    FG_INDIRECTLY_LOST,
    FG_POSSIBLY_LOST,
    FG_STILL_REACHABLE,
    FG_FIRST_SIZE_CLASS,
    FG_KNOWN_METRICS = FG_FIRST_SIZE_CLASS + FG_SIZE_CLASSES
} fg_known_metric;

typedef struct {
    const char *name;
    const char *unit; // a plural noun: "instructions", "bytes"
    unsigned flags;
    const char *description;
} fg_metric_definition;

extern const fg_metric_definition fg_metric_definitions[FG_KNOWN_METRICS];

#endif
