#include "profile/metrics.h"

#include "base/text.h"

const char *const fg_metric_flag_names[FG_METRIC_FLAG_COUNT] = {"estimate", "detail", "heap",
                                                                "unrepeatable"};

enum { HEAP = FG_METRIC_HEAP, HEAP_DETAIL = FG_METRIC_HEAP | FG_METRIC_DETAIL };

#define SIZE_CLASS(name, sizes)                                                                    \
    {                                                                                              \
        name, "allocations", HEAP_DETAIL, sizes, FG_STORED_IN_HEAP, NULL                           \
    }

#define TIME_PART(name, cause)                                                                     \
    {                                                                                              \
        name, "estimated nanoseconds", FG_METRIC_DETAIL, "The part of time that is " cause,        \
            FG_STORED_IN_COLUMN, FG_WITH_TIME_MODEL                                                \
    }

const fg_metric_definition fg_metric_definitions[FG_KNOWN_METRICS] = {
    [FG_CPU] = {"cpu", "instructions", 0, "Instructions executed", FG_STORED_IN_NODE, NULL},
    [FG_CALLS] = {"calls", "calls", 0, "Times a stack was entered; not known for inlined frames",
                  FG_STORED_IN_NODE, NULL},
    [FG_READS] = {"reads", "reads", 0, "Data reads", FG_STORED_IN_NODE, FG_WITH_CACHE_SIM},
    [FG_WRITES] = {"writes", "writes", 0, "Data writes", FG_STORED_IN_NODE, FG_WITH_CACHE_SIM},
    [FG_I1_MISSES] = {"i1-misses", "misses", 0, "Misses of the simulated instruction cache",
                      FG_STORED_IN_COLUMN, FG_WITH_CACHE_SIM},
    [FG_D1_MISSES] = {"d1-misses", "misses", 0, "Misses of the simulated first-level data cache",
                      FG_STORED_IN_COLUMN, FG_WITH_CACHE_SIM},
    [FG_LL_MISSES] = {"ll-misses", "misses", 0, "Misses of the simulated last-level cache",
                      FG_STORED_IN_COLUMN, FG_WITH_CACHE_SIM},
    [FG_BRANCHES] = {"branches", "branches", 0, "Conditional and indirect branches",
                     FG_STORED_IN_NODE, FG_WITH_BRANCH_SIM},
    [FG_MISPREDICTS] = {"mispredicts", "mispredicts", 0,
                        "Branches that the simulated predictor got wrong", FG_STORED_IN_COLUMN,
                        FG_WITH_BRANCH_SIM},
    [FG_CYCLES] = {"cycles", "estimated cycles", FG_METRIC_ESTIMATE,
                   "An estimate: instructions + 10 x first-level misses + 100 x last-level misses"
                   " + 15 x mispredicts",
                   FG_STORED_NOWHERE, FG_WITH_CACHE_SIM},
    [FG_TIME] = {"time", "estimated nanoseconds", FG_METRIC_ESTIMATE,
                 "An estimate: CPU time on a model of a 3 GHz out-of-order core",
                 FG_STORED_IN_COLUMN, FG_WITH_TIME_MODEL},
    [FG_TIME_COMPUTING] = TIME_PART("time-computing", "computing"),
    [FG_TIME_MEMORY] = TIME_PART("time-memory", "waiting for memory"),
    [FG_TIME_MISPREDICTS] = TIME_PART("time-mispredicts", "lost to mispredictions"),
    [FG_TIME_KERNEL] = TIME_PART("time-kernel", "in the kernel"),
    [FG_SYSCALLS] = {"syscalls", "system calls", 0, "System calls made", FG_STORED_IN_COLUMN,
                     FG_WITH_SYSCALLS},
    [FG_WAIT] = {"wait", "nanoseconds", FG_METRIC_UNREPEATABLE,
                 "Wall-clock time in system calls. Valgrind runs one thread at a time, and more"
                 " slowly, so waits on other threads are distorted and the values are not"
                 " repeatable",
                 FG_STORED_IN_COLUMN, FG_WITH_SYSCALLS},
    [FG_STACK] = {"stack", "bytes", 0, "Bytes of each frame when its thread's stack was deepest",
                  FG_STORED_IN_COLUMN, FG_WITH_STACKS},
    [FG_FALSE_SHARING] =
        {"false-sharing", "accesses", 0,
         "Accesses to cache lines in which threads use different bytes: candidates, not timings",
         FG_STORED_IN_COLUMN, FG_WITH_SHARING},
    [FG_ALLOC] = {"alloc", "bytes", HEAP, "Bytes requested", FG_STORED_IN_HEAP, NULL},
    [FG_ALLOCS] = {"allocs", "allocations", HEAP, "Successful allocations", FG_STORED_IN_HEAP,
                   NULL},
    [FG_PEAK] = {"peak", "bytes", HEAP, "Bytes live at the moment of the highest total",
                 FG_STORED_IN_HEAP, NULL},
    [FG_LIVE] = {"live", "bytes", HEAP, "Bytes still live when the profile was written",
                 FG_STORED_IN_HEAP, NULL},
    [FG_LEAKED] = {"leaked", "bytes", HEAP, "Live bytes that are definitely or indirectly lost",
                   FG_STORED_IN_HEAP, FG_WITH_LEAK_CHECK},
    [FG_TEMPORARY] = {"temporary", "allocations", HEAP,
                      "Allocations freed before their thread made another", FG_STORED_IN_HEAP,
                      NULL},
    [FG_REALLOCS] = {"reallocs", "reallocations", HEAP, "Allocations that resized a block",
                     FG_STORED_IN_HEAP, NULL},
    [FG_LIFETIME] = {"lifetime", "instructions", HEAP_DETAIL,
                     "The sum of the blocks' lifetimes; divide by allocs for the mean",
                     FG_STORED_IN_HEAP, NULL},
    [FG_HEAP_READ] = {"heap-read", "bytes", HEAP, "Bytes read from the blocks", FG_STORED_IN_HEAP,
                      FG_WITH_HEAP_USE},
    [FG_HEAP_WRITTEN] = {"heap-written", "bytes", HEAP, "Bytes written to the blocks",
                         FG_STORED_IN_HEAP, FG_WITH_HEAP_USE},
    [FG_UNTOUCHED] = {"untouched", "bytes", HEAP, "Bytes that were never read or written",
                      FG_STORED_IN_HEAP, FG_WITH_HEAP_USE},
    [FG_DEFINITELY_LOST] = {"definitely-lost", "bytes", HEAP, "Live bytes with no pointer to them",
                            FG_STORED_IN_HEAP, FG_WITH_LEAK_CHECK},
    [FG_INDIRECTLY_LOST] = {"indirectly-lost", "bytes", HEAP,
                            "Live bytes that only lost blocks point to", FG_STORED_IN_HEAP,
                            FG_WITH_LEAK_CHECK},
    [FG_POSSIBLY_LOST] = {"possibly-lost", "bytes", HEAP,
                          "Live bytes reached only through a pointer to the inside of a block",
                          FG_STORED_IN_HEAP, FG_WITH_LEAK_CHECK},
    [FG_STILL_REACHABLE] = {"still-reachable", "bytes", HEAP,
                            "Live bytes that the program can still reach", FG_STORED_IN_HEAP,
                            FG_WITH_LEAK_CHECK},
    [FG_SUPPRESSED] = {"suppressed", "bytes", HEAP,
                       "Live bytes that a suppression took out of their class", FG_STORED_NOWHERE,
                       "--suppressions=FILE"},
    [FG_TAIL_CALLED] = {"tail-called", "frames", HEAP_DETAIL,
                        "Frames on the stacks of live blocks that were entered by a jump",
                        FG_STORED_NOWHERE, FG_WITH_LEAK_CHECK},
    [FG_FIRST_SIZE_CLASS] = SIZE_CLASS("allocs-16", "0 to 16 B"),
    SIZE_CLASS("allocs-64", "17 to 64 B"),
    SIZE_CLASS("allocs-256", "65 to 256 B"),
    SIZE_CLASS("allocs-1k", "257 B to 1 KiB"),
    SIZE_CLASS("allocs-4k", "1 to 4 KiB"),
    SIZE_CLASS("allocs-16k", "4 to 16 KiB"),
    SIZE_CLASS("allocs-64k", "16 to 64 KiB"),
    SIZE_CLASS("allocs-256k", "64 to 256 KiB"),
    SIZE_CLASS("allocs-1m", "256 KiB to 1 MiB"),
    SIZE_CLASS("allocs-larger", "over 1 MiB"),
    [FG_REP] = {"rep", "instructions", FG_METRIC_DETAIL,
                "The part of cpu that is turns of rep instructions", FG_STORED_IN_COLUMN, NULL},
};

fg_metric_set fg_metrics_recorded_with(const char *option)
{
    fg_metric_set set = 0;
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        const char *needed = fg_metric_definitions[metric].option;
        if (needed && option ? fg_text_equal(needed, option) : needed == option)
            set |= FG_METRIC_BIT(metric);
    }
    return set;
}
