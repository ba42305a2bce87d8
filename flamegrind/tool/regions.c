// The idea: as in Callgrind there are two switches. Instrumentation is one for the process, and
// collection one for each thread. A thread is muted unless both are on, and --collect-in narrows
// that further.
//
// A thread is inside a region if it counts for a reason of its own: it has toggled collection on,
// or runs a function that --collect-in names. Only one thread runs at a time, so while it does,
// whether another is inside cannot change. Looking at each change of thread is therefore exact.
#include "tool/regions.h"

#include "base/text.h"
#include "profile/known_metrics.h"
#include "tool/code/places.h"
#include "tool/heap/older.h"
#include "tool/ir/segments.h"
#include "tool/options.h"
#include "tool/output/dump.h"
#include "tool/simulate/waits.h"
#include "tool/state.h"
#include "tool/warnings.h"

// Less than this outside a region is only waiting.
enum { LEAST_WORK = 10000, SMALLEST_PART = 100 };

typedef struct {
    fg_thread *track; // NULL unless it is alive
    bool is_collecting, has_started_inside;
    bool is_inside; // when it last ran
    bool has_been_inside;
    uint64_t missed; // instructions that were not counted while another thread was inside
} thread;

static FG_ARRAY(thread) threads; // by ThreadId
static unsigned inside_count;
static bool is_instrumenting, collects_by_default, joins_threads;
static const char *instrumentation_option, *inherited;
static char inherited_argument[32];

static ThreadId latest; // the thread that has run since `latest_clock`
static uint64_t latest_clock, missed_by_ended;
static bool is_latest_left_out;

// With --collect-atstart=no, Callgrind counts nothing until a toggle. Programs that only switch
// instrumentation mean to count in between, so that is done until a toggle shows otherwise.
static bool may_be_provisional, is_provisional;

static const char *parse_instrumentation(const char *value, void *target)
{
    instrumentation_option = value;
    return fg_options_parse_bool(value, target);
}

static const char *parse_threads(const char *value, void *target)
{
    *(bool *)target = fg_text_equal(value, "all");
    return *(bool *)target || fg_text_equal(value, "own") ? NULL : "it must be own or all";
}

static const fg_option options[] = {
    {"--collect-atstart", "no|yes", "yes", "with no, count only once the program or\nvgdb asks",
     fg_options_parse_bool, &collects_by_default, FG_OPTION_COUNTS},
    {"--instr-atstart", "no|yes", NULL, "the same, by Callgrind's second switch [yes]",
     parse_instrumentation, &is_instrumenting, FG_OPTION_COUNTS},
    {"--collect-threads", "own|all", "own",
     "with all, count every thread while any is\ninside a region", parse_threads, &joins_threads,
     FG_OPTION_COUNTS},
    {"--inherited-region", "", NULL, NULL, fg_options_parse_text, &inherited, 0},
    {0}};

static bool has_regions(void)
{
    return fg_options.collect_in.count || !collects_by_default;
}

static bool is_joined(const thread *self)
{
    return joins_threads && inside_count > self->is_inside;
}

// Puts the thread's stack under the root that its state calls for.
static void apply(const thread *self)
{
    fg_thread *track = self->track;
    bool is_on = self->is_collecting || (is_joined(self) && !collects_by_default);
    track->is_muted = !is_instrumenting || !is_on;
    track->is_included =
        fg_options.collect_in.count && (self->has_started_inside || is_joined(self));
    fg_tracker_update_root(fg_state.tracker, track);
}

static bool runs_selected_code(ThreadId tid)
{
    const fg_stack *stack = threads.items[tid].track->stack;
    return stack && fg_options.collect_in.count &&
           (fg_stack_is_in_region(stack) || fg_places_origin_at(VG_(get_IP)(tid)).is_selected);
}

static bool is_in_selection(ThreadId tid)
{
    return threads.items[tid].has_started_inside || runs_selected_code(tid);
}

static void set_inside(thread *self, bool is_inside)
{
    inside_count = inside_count + is_inside - self->is_inside;
    self->is_inside = is_inside;
    self->has_been_inside |= is_inside;
}

static void look_at(ThreadId tid)
{
    thread *self = &threads.items[tid];
    set_inside(self,
               is_instrumenting && self->is_collecting &&
                   (fg_options.collect_in.count ? runs_selected_code(tid) : !collects_by_default));
}

static void end_turn(void)
{
    if (!latest)
        return;
    look_at(latest);
    if (is_latest_left_out)
        threads.items[latest].missed += fg_state.tracker->clock - latest_clock;
    latest = 0;
}

static void begin_timeslice(ThreadId tid)
{
    if (tid == latest || !has_regions())
        return;
    end_turn();
    const thread *self = &threads.items[tid];
    apply(self);
    latest = tid;
    latest_clock = fg_state.tracker->clock;
    is_latest_left_out =
        inside_count && !joins_threads && (self->track->is_muted || !self->has_started_inside);
}

static void create_thread(ThreadId parent, ThreadId tid, fg_thread *track)
{
    if (tid >= threads.count)
        FG_RESIZE(&threads, (size_t)tid + 1);
    bool is_inside = threads.items[parent].track ? is_in_selection(parent)
                                                 : inherited && VG_(strchr)(inherited, 's');
    threads.items[tid] = (thread){track, collects_by_default, .has_started_inside = is_inside};
    apply(&threads.items[tid]);
}

// A thread that has regions of its own is not one that works for others.
static uint64_t missed_by(const thread *self)
{
    return self->has_been_inside ? 0 : self->missed;
}

static void end_thread(ThreadId tid)
{
    end_turn();
    thread *self = &threads.items[tid];
    set_inside(self, false);
    missed_by_ended += missed_by(self);
    *self = (thread){0};
}

// Until collection is first stopped, lines are counted in a cheaper way that cannot leave any out,
// and until it is first started, not at all.
static void prepare_to_switch(bool may_mute, bool may_unmute)
{
    bool is_first_start = may_unmute && fg_segments_set_idle(false);
    if (is_first_start)
        fg_older_note_start();
    if ((may_mute && fg_segments_count_by_context()) || is_first_start)
        VG_(discard_translations_safely)(VKI_PAGE_SIZE, ~(SizeT)0 - VKI_PAGE_SIZE, "flamegrind");
}

// Every thread's collection goes back to the default, as it does in Callgrind.
static void switch_all(bool instruments, bool collects)
{
    end_turn();
    is_instrumenting = instruments;
    collects_by_default = collects;
    prepare_to_switch(!instruments || !collects, instruments && collects);
    for (ThreadId tid = 1; tid < threads.count; tid++) {
        threads.items[tid].is_collecting = collects;
        if (threads.items[tid].track)
            look_at(tid);
    }
    for (ThreadId tid = 1; tid < threads.count; tid++)
        if (threads.items[tid].track)
            apply(&threads.items[tid]);
    fg_waits_flush();
}

void fg_regions_set_counting(bool is_on)
{
    may_be_provisional = is_provisional = false;
    switch_all(is_instrumenting || is_on, is_on);
}

void fg_regions_set_instrumentation(bool is_on)
{
    is_provisional |= may_be_provisional && is_on;
    if (is_provisional)
        switch_all(is_on, true);
    else if (is_on != is_instrumenting)
        switch_all(is_on, collects_by_default);
}

static void withdraw_provisional_counts(void)
{
    uint64_t clock = fg_state.tracker->clock;
    switch_all(is_instrumenting, false);
    fg_dump_reset();
    fg_older_note_start();
    fg_state.tracker->clock = clock;
}

void fg_regions_toggle_collection(ThreadId tid)
{
    if (is_provisional)
        withdraw_provisional_counts();
    may_be_provisional = is_provisional = false;
    end_turn();
    thread *self = &threads.items[tid];
    self->is_collecting = !self->is_collecting;
    prepare_to_switch(true, is_instrumenting);
    look_at(tid);
    apply(self);
}

// The letters say that the program is counted (c), and that --collect-in selects all of it (s).
void fg_regions_before_exec(ThreadId tid)
{
    const fg_thread *track = threads.items[tid].track;
    VG_(sprintf)
    (inherited_argument, "--inherited-region=-%s%s", track->is_muted ? "" : "c",
     track->is_included || is_in_selection(tid) ? "s" : "");
}

static void start(void)
{
    fg_options_pass_on(VG_(strcpy)(inherited_argument, "--inherited-region=-"));
    is_instrumenting |= !instrumentation_option;
    if (inherited && VG_(strchr)(inherited, 'c'))
        is_instrumenting = collects_by_default = true;
    may_be_provisional = !collects_by_default && !instrumentation_option;
    if (fg_options.collect_in.count)
        fg_segments_count_by_context();
    fg_segments_set_idle(!is_instrumenting || !collects_by_default);
    // The patterns have matched in an earlier program.
    fg_contexts *contexts = &fg_state.tracker->contexts;
    for (size_t i = 0; i < contexts->selections.count; i++)
        contexts->selections.items[i].has_matched = inherited && VG_(strchr)(inherited, 's');
}

static void in_child(ThreadId survivor)
{
    latest = 0;
    for (ThreadId tid = 1; tid < threads.count; tid++)
        if (tid != survivor)
            threads.items[tid] = (thread){0};
    thread *self = &threads.items[survivor];
    self->has_started_inside = self->track->is_included || is_in_selection(survivor);
    self->is_collecting |= !self->track->is_muted;
    collects_by_default |= !self->track->is_muted && joins_threads;
    inside_count = self->is_inside = false;
    apply(self);
}

static void reset(void)
{
    missed_by_ended = 0;
    for (ThreadId tid = 1; tid < threads.count; tid++)
        threads.items[tid].missed = 0;
}

static void complete(fg_profile *profile)
{
    uint64_t missed = missed_by_ended;
    for (ThreadId tid = 1; tid < threads.count; tid++)
        missed += missed_by(&threads.items[tid]);
    uint64_t collected = fg_column_sum(&fg_known_metrics_find(profile, FG_CPU)->self);
    char number[FG_NUMBER_SIZE];
    fg_text_grouped_number(number, missed, 0);
    if (missed >= LEAST_WORK && missed >= collected / SMALLEST_PART)
        fg_warnings_add(
            profile,
            "While one thread was inside a region, others ran %s instructions that were not "
            "counted. If they work for it, as a pool does, use --collect-threads=all.",
            number);
    if (is_provisional)
        fg_warnings_add(profile,
                        "CALLGRIND_START_INSTRUMENTATION started counting, though in Callgrind "
                        "--collect-atstart=no waits for a toggle. Use --instr-atstart=no instead.");
}

const fg_hooks fg_regions_hooks = {.options = options,
                                   .start = start,
                                   .flush = end_turn,
                                   .reset = reset,
                                   .complete = complete,
                                   .in_child = in_child,
                                   .create_thread = create_thread,
                                   .end_thread = end_thread,
                                   .begin_timeslice = begin_timeslice};
