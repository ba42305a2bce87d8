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

// Keeps one point of each pair: the higher, so that bursts stay visible.
static void thin(fg_heap *heap)
{
    fg_heap_point *points = heap->points.items;
    size_t holdings = 0;
    heap->points.count /= 2;
    for (size_t i = 0; i < heap->points.count; i++) {
        fg_heap_point point = points[2 * i + (points[2 * i + 1].live >= points[2 * i].live)];
        for (size_t j = 0; j < point.holding_count; j++)
            heap->holdings.items[holdings + j] = heap->holdings.items[point.first_holding + j];
        point.first_holding = holdings;
        holdings += point.holding_count;
        points[i] = point;
    }
    heap->holdings.count = holdings;
}

void fg_timeline_sample(fg_heap *heap, uint64_t now)
{
    if (heap->points.count == MAX_POINTS) {
        thin(heap);
        heap->point_interval = FG_MAX(2 * heap->point_interval, now / MAX_POINTS);
    }
    fg_heap_point point = {now, heap->live, false, heap->holdings.count, 0};
    for (size_t id = 1; id < heap->sites.count; id++) {
        const fg_heap_site *site = &heap->sites.items[id];
        if (is_worth_naming(site->live, heap->live))
            FG_PUSH(&heap->holdings, (fg_holding){site->context, site->live});
    }
    point.holding_count = heap->holdings.count - point.first_holding;
    FG_PUSH(&heap->points, point);
    heap->point_interval = FG_MAX(heap->point_interval, FIRST_INTERVAL);
    heap->next_point_time = now + heap->point_interval;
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

void fg_timeline_export(const fg_heap *heap, uint64_t now, const fg_context_id *rows,
                        fg_profile *profile)
{
    if (!heap->peak)
        return;
    // A point is taken just before a change, so one at the peak's time comes before the peak.
    size_t i = 0;
    for (; i < heap->points.count && heap->points.items[i].instructions <= heap->peak_time; i++)
        export_point(heap, heap->points.items[i], rows, profile);
    export_sites(heap, (fg_heap_point){heap->peak_time, heap->peak, true, 0, 0}, rows, profile);
    for (; i < heap->points.count; i++)
        export_point(heap, heap->points.items[i], rows, profile);
    export_sites(heap, (fg_heap_point){now, heap->live, false, 0, 0}, rows, profile);
}
