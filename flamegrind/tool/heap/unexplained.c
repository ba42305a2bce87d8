#include "tool/heap/unexplained.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "tool/code/routines.h"
#include "tool/heap/residence.h"
#include "tool/options.h"
#include "tool/state.h"
#include "tool/warnings.h"
#include "track/heap/requests.h"

enum {
    MIB = 1 << 20,
    SMALLEST_MAPPING = 1 << 15,
    NOTICEABLE = 8 * MIB,
    // An allocator's memory is explained by its blocks, unless it is this many times as much.
    MOST_OVERHEAD = 4
};

static fg_ranges mappings; // tagged with their fg_purpose
static uint64_t mapped, mapped_when_measured;
static uint64_t most_used, most_used_by_program;

static uint64_t overlap(fg_range range)
{
    uint64_t bytes = 0;
    for (size_t i = fg_ranges_search(&mappings, range.start);
         i < mappings.count && mappings.items[i].range.start < range.end; i++)
        bytes += FG_MIN(range.end, mappings.items[i].range.end) -
                 FG_MAX(range.start, mappings.items[i].range.start);
    return bytes;
}

void fg_unexplained_remove(fg_range range)
{
    uint64_t bytes = overlap(range);
    mapped -= bytes;
    if (bytes)
        fg_ranges_set(&mappings, range, 0);
}

// What the dynamic loader maps is static data. Before glibc 2.34, its file is named as ld-2.31.so.
static bool is_loading(const fg_thread *thread)
{
    const fg_symbols *symbols = fg_state.tracker->symbols;
    fg_edge edge = fg_contexts_edge(&fg_state.tracker->contexts, thread->stack->context);
    fg_string_id path = symbols->objects.items[symbols->functions.items[edge.function].object].path;
    return fg_text_matches_glob("ld-*.so*", fg_text_base_name(fg_symbols_text(symbols, path)));
}

void fg_unexplained_add(const fg_thread *thread, fg_range range, fg_purpose purpose)
{
    fg_unexplained_remove(range);
    const NSegment *segment = VG_(am_find_nsegment)(range.start);
    if (range.end - range.start < SMALLEST_MAPPING || purpose == FG_PURPOSE_STACK || !segment ||
        segment->kind != SkAnonC || fg_requests_current(thread->stack) || is_loading(thread) ||
        !fg_contexts_is_collected(&fg_state.tracker->contexts, thread->stack->context))
        return;
    mapped += range.end - range.start;
    size_t below = fg_ranges_search(&mappings, range.start - 1);
    if (below < mappings.count && mappings.items[below].tag == purpose)
        range.start = FG_MIN(range.start, mappings.items[below].range.start);
    fg_ranges_set(&mappings, range, purpose);
}

// Address space that is only reserved can be vast, and generated code is no heap.
static uint64_t bytes_used(fg_range range)
{
    uint64_t bytes = 0;
    for (const NSegment *segment;
         range.start < range.end && (segment = VG_(am_find_nsegment)(range.start));
         range.start = segment->end + 1)
        if (segment->hasW && !segment->hasT)
            bytes +=
                fg_residence_bytes((fg_range){range.start, FG_MIN(range.end, segment->end + 1)});
    return bytes;
}

static void measure(void)
{
    uint64_t used = 0, used_by_program = 0;
    for (size_t i = 0; mapped >= NOTICEABLE && i < mappings.count; i++) {
        uint64_t bytes = bytes_used(mappings.items[i].range);
        used += bytes;
        used_by_program += mappings.items[i].tag == FG_PURPOSE_PROGRAM ? bytes : 0;
    }
    most_used = FG_MAX(most_used, used);
    most_used_by_program = FG_MAX(most_used_by_program, used_by_program);
    mapped_when_measured = mapped;
}

void fg_unexplained_before_system_call(UInt number)
{
    // Measuring only after growth keeps the cost in proportion.
    if ((number == __NR_munmap || number == __NR_brk) &&
        mapped > mapped_when_measured + mapped_when_measured / 16)
        measure();
}

static void reset(void)
{
    mappings.count = 0;
    mapped = mapped_when_measured = most_used = most_used_by_program = 0;
}

// The runtimes that keep objects in pools of their own.
typedef struct {
    const char *runtime, *object; // globs for the fact `runtimes`, and for a file's name
    const char *variable, *value; // that switch the pools off
    const char *advice;
} pooling;

static const pooling poolings[] = {
    {"*CPython*", "*python*", "PYTHONMALLOC", "malloc",
     "Python keeps small objects in pools of its own. Set PYTHONMALLOC=malloc to see them."},
    {"*PHP*", "*php*", "USE_ZEND_ALLOC", "0",
     "PHP keeps its objects in pools of its own. Set USE_ZEND_ALLOC=0 to see them."},
    {"*Ruby*", "libruby*", NULL, NULL,
     "Ruby keeps its objects in pages of its own, so only the buffers of large ones are seen."},
};

static bool has_object(const fg_symbols *symbols, const char *glob)
{
    for (size_t id = 1; id < symbols->objects.count; id++)
        if (fg_text_matches_glob(
                glob, fg_text_base_name(fg_symbols_text(symbols, symbols->objects.items[id].path))))
            return true;
    return false;
}

// NULL unless such a runtime has run a script, or may explain memory that is missing.
static const char *advice_on_pools(const fg_profile *profile, bool is_memory_missing)
{
    const char *runtimes = fg_profile_fact(profile, "runtimes");
    for (const pooling *row = poolings; row < poolings + FG_COUNT_OF(poolings); row++) {
        const char *value = row->variable ? VG_(getenv)(row->variable) : NULL;
        if (!(value && fg_text_starts_with(value, row->value)) &&
            ((runtimes && fg_text_matches_glob(row->runtime, runtimes)) ||
             (is_memory_missing && has_object(profile->symbols, row->object))))
            return row->advice;
    }
    return NULL;
}

// Go's allocator is its runtime's, and is known even if none of its calls were collected.
static bool has_allocator(const fg_profile *profile)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    const char *runtimes = fg_profile_fact(profile, "runtimes");
    return heap->blocks.records.count || heap->sites.count || fg_routines_has_allocator() ||
           (runtimes && fg_text_find(runtimes, "go1."));
}

static void complete(fg_profile *profile)
{
    if (!fg_options.pages_as_heap && !has_allocator(profile))
        fg_warnings_add(profile, "No allocator was found, so the heap was not measured. Keep the "
                                 "symbols of a static program, or name its allocator with "
                                 "--alloc-fn.");
    measure();
    const fg_tracker *tracker = fg_state.tracker;
    // Pieces may lie in the program's own mappings, and blocks that are not counted anywhere.
    uint64_t bytes = tracker->heap.nesting.is_active ? 0 : most_used_by_program;
    bool counts_all =
        fg_column_sum(&fg_known_metrics_find(profile, FG_CPU)->self) == tracker->clock;
    if (counts_all && most_used / MOST_OVERHEAD > tracker->heap.peak)
        bytes = most_used;
    // A collector's objects are counted, though they are in no peak.
    bool is_missing =
        bytes >= NOTICEABLE && bytes >= tracker->heap.peak / 2 && !tracker->heap.has_endless;
    const char *advice = fg_options.pages_as_heap ? NULL : advice_on_pools(profile, is_missing);
    if (is_missing)
        fg_warnings_add(profile,
                        "The heap's figures leave out at least %llu MiB that was mapped and used "
                        "outside any known allocator. %s --pages-as-heap=yes shows what mapped it.",
                        (ULong)(bytes / MIB),
                        advice ? advice : "If it is an allocator's, name that with --alloc-fn.");
    else if (advice)
        fg_warnings_add(profile, "The heap's figures are incomplete: %s", advice);
}

const fg_hooks fg_unexplained_hooks = {.reset = reset, .complete = complete};
