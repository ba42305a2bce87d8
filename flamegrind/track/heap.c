#include "track/heap.h"

#include "track/timeline.h"

unsigned fg_heap_size_class(uint64_t size)
{
    if (size <= 16)
        return 0;
    unsigned bits = 64 - (unsigned)__builtin_clzll(size - 1);
    return FG_MIN((bits - 3) / 2, FG_SIZE_CLASSES - 1U);
}

static uint32_t site_of(fg_heap *heap, fg_context_id context)
{
    uint32_t id = fg_map_get(&heap->site_ids, context);
    if (id)
        return id;
    id = (uint32_t)FG_MAX(heap->sites.count, 1);
    FG_RESIZE(&heap->sites, (size_t)id + 1);
    heap->sites.items[id].context = context;
    fg_map_set(&heap->site_ids, context, id);
    return id;
}

static inline fg_heap_site *site_to_change(fg_heap *heap, uint32_t id, uint64_t now)
{
    if (now >= heap->next_point_time)
        fg_timeline_sample(heap, now);
    fg_heap_site *site = &heap->sites.items[id];
    site->live_at_peak = fg_heap_site_peak(heap, site);
    site->epoch = heap->epoch;
    return site;
}

void fg_heap_allocate(fg_heap *heap, const fg_allocation *allocation, fg_heap_latest *latest,
                      uint64_t now)
{
    size_t size = allocation->size;
    uint32_t site_id = allocation->context ? site_of(heap, allocation->context) : 0;
    fg_block_id id = fg_blocks_add(
        &heap->blocks, (fg_block){allocation->address, size, now, site_id, allocation->layer, 0});
    *latest = (fg_heap_latest){id, now};

    // An address that is handed out again was freed in some way that cannot be seen.
    fg_block_id displaced = fg_blocks_link(&heap->blocks, id);
    if (displaced)
        fg_heap_retire(heap, displaced, latest, now);
    if (!site_id)
        return;

    fg_heap_site *site = site_to_change(heap, site_id, now);
    site->live += size;
    site->alloc += size;
    site->allocs[fg_heap_size_class(size)]++;
    site->reallocs += allocation->is_resize;
    heap->live += size;
    if (heap->live > heap->peak) {
        heap->peak = heap->live;
        heap->peak_time = now;
        heap->epoch++;
    }
}

void fg_heap_retire(fg_heap *heap, fg_block_id id, const fg_heap_latest *latest, uint64_t now)
{
    const fg_block *block = &heap->blocks.records.items[id];
    if (block->site) {
        fg_heap_site *site = site_to_change(heap, block->site, now);
        site->live -= block->size;
        site->lifetime += now - block->birth;
        site->temporary += latest->id == id && latest->birth == block->birth;
        heap->live -= block->size;
    }
    fg_blocks_discard(&heap->blocks, id);
}

void fg_heap_zero(fg_heap *heap)
{
    for (size_t id = 0; id < heap->blocks.records.count; id++)
        heap->blocks.records.items[id].site = 0;
    FG_RELEASE(&heap->sites);
    FG_RELEASE(&heap->points);
    FG_RELEASE(&heap->holdings);
    fg_map_release(&heap->site_ids);
    *heap = (fg_heap){.blocks = heap->blocks};
}

void fg_heap_release(fg_heap *heap)
{
    fg_blocks_release(&heap->blocks);
    fg_heap_zero(heap);
}
