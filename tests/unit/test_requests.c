// Random allocator calls that overlap on several threads, against a model that copies every
// stack's live bytes at each new peak.
#include "unit.h"

#include "track/export.h"
#include "track/flow.h"
#include "track/heap/requests.h"

enum { THREADS = 3, SITES = 5, ADDRESSES = 40, CALL_SIZE = 8 };

typedef struct {
    bool is_taken; // live, or being resized
    bool is_resizing;
    size_t size;
    unsigned site;
} block;

typedef struct {
    fg_thread track;
    uintptr_t sp;
    bool is_allocating;
    unsigned site, old;
    size_t size;
} thread;

typedef struct {
    fg_tracker *tracker;
    fg_code sites[SITES];
    thread threads[THREADS];
    block blocks[ADDRESSES]; // 0 stands for no block
    uint64_t expected[FG_KNOWN_METRICS][SITES];
    uint64_t live, peak;
} machine;

static uintptr_t address_of(unsigned index)
{
    return (uintptr_t)index << 24;
}

static void end_block(machine *self, unsigned index)
{
    block *old = &self->blocks[index];
    self->expected[FG_LIVE][old->site] -= old->size;
    self->live -= old->size;
    *old = (block){0};
}

static void add_block(machine *self, unsigned index, const thread *by)
{
    self->blocks[index] = (block){true, false, by->size, by->site};
    self->expected[FG_ALLOCS][by->site]++;
    self->expected[FG_ALLOC][by->site] += by->size;
    self->expected[FG_LIVE][by->site] += by->size;
    self->live += by->size;
    if (self->live > self->peak) {
        self->peak = self->live;
        memcpy(self->expected[FG_PEAK], self->expected[FG_LIVE], sizeof self->expected[FG_PEAK]);
    }
}

static void begin_call(machine *self, thread *by)
{
    static const fg_origin origin;
    unsigned index = random_below(ADDRESSES);
    bool is_live = self->blocks[index].is_taken && !self->blocks[index].is_resizing;
    if (!self->blocks[index].is_resizing && random_below(2)) {
        fg_requests_free(self->tracker, &by->track, address_of(index), FG_LAYER_MALLOC, 0);
        end_block(self, index);
        return;
    }
    by->is_allocating = true;
    by->site = random_below(SITES);
    by->size = random_below(1U << random_below(20));
    by->old = is_live ? index : 0;
    self->blocks[by->old].is_resizing = is_live;
    fg_flow_call(self->tracker, &by->track, &origin, self->sites[by->site], by->sp);
    fg_request request = {
        .size = by->size, .old_address = address_of(by->old), .layer = FG_LAYER_MALLOC};
    fg_requests_begin(self->tracker, &by->track, request);
}

// The call succeeds, fails, or is left by an exception.
static void end_call(machine *self, thread *by)
{
    unsigned index = random_below(ADDRESSES);
    index = self->blocks[index].is_taken && index != by->old ? 0 : index;
    self->blocks[by->old].is_resizing = by->is_allocating = false;
    if (random_below(10)) {
        assert_non_null(fg_requests_returning(&by->track, by->sp));
        fg_requests_complete(self->tracker, &by->track, address_of(index));
        if (index || !by->size)
            end_block(self, by->old);
        if (index)
            add_block(self, index, by);
    }
    assert_true(fg_flow_return(self->tracker, &by->track, by->sp));
}

static void check_profile(machine *self)
{
    static const fg_known_metric metrics[] = {FG_ALLOC, FG_ALLOCS, FG_PEAK, FG_LIVE};
    static const fg_export_extras none;
    fg_profile profile;
    fg_profile_init(&profile, self->tracker->symbols);
    fg_export_profile(self->tracker, FG_METRIC_BIT(FG_KNOWN_METRICS) - 1, &none, &profile);
    for (size_t i = 0; i < FG_COUNT_OF(metrics); i++) {
        const fg_column *values =
            &fg_profile_metric(&profile, fg_metric_definitions[metrics[i]].name)->self;
        uint64_t got[SITES] = {0};
        for (size_t row = 1; row < values->count; row++)
            if (values->items[row])
                got[profile.tree.contexts.items[row].function - self->sites[0].function] +=
                    values->items[row];
        assert_memory_equal(got, self->expected[metrics[i]], sizeof got);
    }
    for (size_t i = 0; i < profile.timeline.count; i++) {
        const fg_heap_point *point = &profile.timeline.items[i];
        assert_in_range(point->live, point->is_peak ? self->peak : 0, self->peak);
        assert_true(!i || point[-1].instructions <= point->instructions);
    }
    assert_in_range(profile.timeline.count, 0, 200);
    fg_profile_release(&profile);
}

static void start(machine *self)
{
    *self = (machine){.tracker = fg_tracker_create((fg_tracker_settings){1024, 1000, CALL_SIZE})};
    fg_symbols *symbols = self->tracker->symbols;
    for (unsigned i = 0; i < SITES; i++) {
        char name[] = {(char)('a' + i), '\0'};
        self->sites[i] =
            (fg_code){fg_symbols_named(symbols, name, FG_KIND_ALLOCATOR), FG_CODE_ENTRY};
    }
    for (unsigned i = 0; i < THREADS; i++) {
        self->threads[i].sp = (i + 1) * 4096UL;
        fg_tracker_start_thread(self->tracker, &self->threads[i].track, self->threads[i].sp + 64,
                                fg_symbols_named(symbols, "thread", FG_KIND_FUNCTION));
    }
}

TEST(heap_figures_are_the_models_at_any_moment)
{
    static machine self;
    for (int program = 0; program < 50; program++) {
        start(&self);
        for (int step = 0; step < 3000; step++) {
            thread *by = &self.threads[random_below(THREADS)];
            self.tracker->clock += random_below(1000);
            (by->is_allocating ? end_call : begin_call)(&self, by);
            if (!random_below(200))
                check_profile(&self);
        }
        check_profile(&self);
        fg_tracker_destroy(self.tracker);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_figures_are_the_models_at_any_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
