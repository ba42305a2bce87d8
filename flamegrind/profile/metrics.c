#include "profile/metrics.h"

const char *const fg_metric_flag_names[FG_METRIC_FLAG_COUNT] = {"estimate", "detail", "heap",
                                                                "unrepeatable"};

enum { HEAP = FG_METRIC_HEAP, HEAP_DETAIL = FG_METRIC_HEAP | FG_METRIC_DETAIL };

const fg_metric_definition fg_metric_definitions[FG_KNOWN_METRICS] = {
    [FG_CPU] = {"cpu", "instructions", 0, "Instructions executed"},
    [FG_CALLS] = {"calls", "calls", 0, "Times a stack was entered; not known for inlined frames"},
    [FG_READS] = {"reads", "reads", 0, "Data reads"},
    [FG_WRITES] = {"writes", "writes", 0, "Data writes"},
    [FG_I1_MISSES] = {"i1-misses", "misses", 0, "Misses of the simulated instruction cache"},
    [FG_D1_MISSES] = {"d1-misses", "misses", 0, "Misses of the simulated first-level data cache"},
    [FG_LL_MISSES] = {"ll-misses", "misses", 0, "Misses of the simulated last-level cache"},
    [FG_BRANCHES] = {"branches", "branches", 0, "Conditional and indirect branches"},
    [FG_MISPREDICTS] = {"mispredicts", "mispredicts", 0,
                        "Branches that the simulated predictor got wrong"},
    [FG_CYCLES] = {"cycles", "estimated cycles", FG_METRIC_ESTIMATE,
                   "An estimate: instructions + 10 x first-level misses + 100 x last-level misses"
                   " + 15 x mispredicts"},
    [FG_SYSCALLS] = {"syscalls", "system calls", 0, "System calls made"},
    [FG_WAIT] = {"wait", "nanoseconds", FG_METRIC_UNREPEATABLE,
                 "Wall-clock time in system calls. Valgrind runs one thread at a time, and more"
                 " slowly, so waits on other threads are distorted and the values are not"
                 " repeatable"},
    [FG_ALLOC] = {"alloc", "bytes", HEAP, "Bytes requested"},
    [FG_ALLOCS] = {"allocs", "allocations", HEAP, "Successful allocations"},
    [FG_PEAK] = {"peak", "bytes", HEAP, "Bytes live at the moment of the highest total"},
    [FG_LIVE] = {"live", "bytes", HEAP, "Bytes still live when the profile was written"},
    [FG_LEAKED] = {"leaked", "bytes", HEAP, "Live bytes that are definitely or indirectly lost"},
    [FG_TEMPORARY] = {"temporary", "allocations", HEAP,
                      "Allocations freed before their thread made another"},
    [FG_REALLOCS] = {"reallocs", "reallocations", HEAP, "Allocations that resized a block"},
    [FG_LIFETIME] = {"lifetime", "instructions", HEAP_DETAIL,
                     "The sum of the blocks' lifetimes; divide by allocs for the mean"},
    [FG_DEFINITELY_LOST] = {"definitely-lost", "bytes", HEAP, "Live bytes with no pointer to them"},
    [FG_INDIRECTLY_LOST] = {"indirectly-lost", "bytes", HEAP,
                            "Live bytes that only lost blocks point to"},
    [FG_POSSIBLY_LOST] = {"possibly-lost", "bytes", HEAP,
                          "Live bytes reached only through a pointer to the inside of a block"},
    [FG_STILL_REACHABLE] = {"still-reachable", "bytes", HEAP,
                            "Live bytes that the program can still reach"},
    [FG_FIRST_SIZE_CLASS] = {"allocs-16", "allocations", HEAP_DETAIL, "0 to 16 B"},
    {"allocs-64", "allocations", HEAP_DETAIL, "17 to 64 B"},
    {"allocs-256", "allocations", HEAP_DETAIL, "65 to 256 B"},
    {"allocs-1k", "allocations", HEAP_DETAIL, "257 B to 1 KiB"},
    {"allocs-4k", "allocations", HEAP_DETAIL, "1 to 4 KiB"},
    {"allocs-16k", "allocations", HEAP_DETAIL, "4 to 16 KiB"},
    {"allocs-64k", "allocations", HEAP_DETAIL, "16 to 64 KiB"},
    {"allocs-256k", "allocations", HEAP_DETAIL, "64 to 256 KiB"},
    {"allocs-1m", "allocations", HEAP_DETAIL, "256 KiB to 1 MiB"},
    {"allocs-larger", "allocations", HEAP_DETAIL, "over 1 MiB"},
};
