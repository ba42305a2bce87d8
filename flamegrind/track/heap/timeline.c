// The idea: time is cut into equal intervals, and each one in which the heap changed gets a point
// for its last change. That is only known at the first change of a later interval, so a point is
// taken then, and dated back.
//
// With intervals of 1,000, changes at 120, 450 and 9,300 give a point for 450, taken at 9,300. The
// steps are then exact at every multiple of the interval, however long nothing happens. When there
// are too many points the interval doubles.
#include "track/heap/timeline.h"

enum {
    MAX_POINTS = 160,
    FIRST_INTERVAL = 1000,
    SMALLEST_SHARE = 1000 // a point names the stacks that hold a thousandth or more
};

static bool is_worth_naming(uint64_t bytes, uint64_t total)
{
    return bytes && bytes >= total / SMALLEST_SHARE;
}

static uint64_t interval_end(const fg_heap *heap, uint64_t time)
{
    uint64_t interval = (uint64_t)FIRST_INTERVAL << heap->doublings;
    return (time / interval + 1) * interval;
}

static bool is_burst(const fg_heap_point *point, uint64_t around)
{
    return point->live > around + around / 8;
}

static void keep(fg_heap *heap, fg_heap_point point)
{
    size_t first = heap->holdings.count;
    for (size_t i = 0; i < point.holding_count; i++)
        heap->holdings.items[first + i] = heap->holdings.items[point.first_holding + i];
    point.first_holding = first;
    heap->holdings.count += point.holding_count;
    heap->points.items[heap->points.count++] = point;
}

// Keeps the first point, each interval's last, and its highest if that stands out.
static void thin(fg_heap *heap)
{
    const fg_heap_point *points = heap->points.items;
    size_t count = heap->points.count;
    heap->points.count = heap->holdings.count = 0;
    keep(heap, points[0]);
    for (size_t i = 1, highest = 1; i < count; i++) {
        highest = points[i].live > points[highest].live ? i : highest;
        if (i + 1 < count &&
            points[i + 1].instructions < interval_end(heap, points[i].instructions))
            continue;
        if (is_burst(&points[highest], FG_MAX(FG_LAST(&heap->points).live, points[i].live)))
            keep(heap, points[highest]);
        keep(heap, points[i]);
        highest = i + 1;
    }
}

void fg_timeline_sample(fg_heap *heap, uint64_t now)
{
    if (heap->points.count == MAX_POINTS) {
        for (; heap->points.count > MAX_POINTS - MAX_POINTS / 8; thin(heap))
            heap->doublings++;
    }
    // Until something changes, the heap has been empty since time 0.
    fg_heap_point point = {heap->change_time, heap->live, false, heap->holdings.count, 0};
    for (size_t id = 1; id < heap->sites.count; id++) {
        const fg_heap_site *site = &heap->sites.items[id];
        if (is_worth_naming(site->live, heap->live))
            FG_PUSH(&heap->holdings, (fg_holding){site->context, site->live});
    }
    point.holding_count = heap->holdings.count - point.first_holding;
    FG_PUSH(&heap->points, point);
    heap->next_point_time = interval_end(heap, now);
}

static void export_point(const fg_heap *heap, fg_heap_point point, const fg_context_id *rows,
                         fg_profile *profile)
{
    for (size_t i = 0; i < point.holding_count; i++) {
        fg_holding holding = heap->holdings.items[point.first_holding + i];
        FG_PUSH(&profile->holdings, (fg_holding){rows[holding.context], holding.bytes});
    }
    point.first_holding = profile->holdings.count - point.holding_count;
    FG_PUSH(&profile->timeline, point);
}

static void export_sites(const fg_heap *heap, fg_heap_point point, const fg_context_id *rows,
                         fg_profile *profile)
{
    point.first_holding = profile->holdings.count;
    for (size_t id = 1; id < heap->sites.count; id++) {
        const fg_heap_site *site = &heap->sites.items[id];
        uint64_t bytes = point.is_peak ? fg_heap_site_peak(heap, site) : site->live;
        if (is_worth_naming(bytes, point.live))
            FG_PUSH(&profile->holdings, (fg_holding){rows[site->context], bytes});
    }
    point.holding_count = profile->holdings.count - point.first_holding;
    FG_PUSH(&profile->timeline, point);
}

static bool is_same_step(fg_heap_point a, fg_heap_point b)
{
    return a.instructions == b.instructions && a.live == b.live;
}

void fg_timeline_export(const fg_heap *heap, uint64_t now, const fg_context_id *rows,
                        fg_profile *profile)
{
    if (!heap->peak)
        return;
    fg_heap_point peak = {heap->peak_time, heap->peak, true, 0, 0};
    fg_heap_point last = {heap->change_time, heap->live, false, 0, 0};
    size_t i = 0;
    for (; i < heap->points.count && heap->points.items[i].instructions < peak.instructions; i++)
        export_point(heap, heap->points.items[i], rows, profile);
    export_sites(heap, peak, rows, profile);
    for (; i < heap->points.count; i++)
        if (!is_same_step(heap->points.items[i], peak))
            export_point(heap, heap->points.items[i], rows, profile);
    if (!is_same_step(last, peak) && last.instructions < now)
        export_sites(heap, last, rows, profile);
    export_sites(heap, (fg_heap_point){now, heap->live, false, 0, 0}, rows, profile);
}
