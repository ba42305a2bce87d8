#include "track/heap/heap.h"

#include "track/heap/timeline.h"

static uint32_t add_site(fg_heap *heap, fg_context_id context)
{
    uint32_t id = (uint32_t)FG_MAX(heap->sites.count, 1);
    FG_RESIZE(&heap->sites, (size_t)id + 1);
    heap->sites.items[id].context = context;
    if (context >= heap->site_ids.count)
        FG_RESIZE(&heap->site_ids, (size_t)context + 1);
    return heap->site_ids.items[context] = id;
}

static inline uint32_t site_of(fg_heap *heap, fg_context_id context)
{
    uint32_t id = context < heap->site_ids.count ? heap->site_ids.items[context] : 0;
    return id || !context ? id : add_site(heap, context);
}

static inline fg_heap_site *site_to_change(fg_heap *heap, uint32_t id, uint64_t now)
{
    if (now >= heap->next_point_time)
        fg_timeline_sample(heap, now);
    heap->change_time = now;
    fg_heap_site *site = &heap->sites.items[id];
    site->live_at_peak = fg_heap_site_peak(heap, site);
    site->epoch = heap->epoch;
    return site;
}

fg_block_id fg_heap_allocate(const fg_heap_actor *actor, const fg_allocation *allocation)
{
    fg_heap *heap = actor->heap;
    uint64_t now = actor->now;
    size_t size = allocation->size;
    uint32_t site_id = site_of(heap, allocation->context);
    fg_block_id id =
        fg_blocks_add(&heap->blocks, (fg_block){allocation->address, size, now, site_id,
                                                allocation->layer, false, false, 0});
    *actor->latest = (fg_heap_latest){id, now};
    if (heap->observer)
        heap->observer->begin(id, allocation->is_resize);
    if (!site_id)
        return id;

    fg_heap_site *site = site_to_change(heap, site_id, now);
    site->live += size;
    site->alloc += size;
    site->allocs[fg_heap_size_class(size)]++;
    site->reallocs += allocation->is_resize;
    heap->live += size;
    if (heap->live >= heap->peak && (heap->live > heap->peak || heap->lent > heap->lent_at_peak)) {
        heap->peak = heap->live;
        heap->peak_time = now;
        heap->lent_at_peak = heap->lent;
        heap->epoch++;
    }
    return id;
}

void fg_heap_count(fg_heap *heap, fg_context_id context, size_t size)
{
    uint32_t id = site_of(heap, context);
    if (!id)
        return;
    heap->has_endless = true;
    heap->sites.items[id].alloc += size;
    heap->sites.items[id].allocs[fg_heap_size_class(size)]++;
}

void fg_heap_retire(const fg_heap_actor *actor, fg_block_id id)
{
    fg_heap *heap = actor->heap;
    const fg_block *block = fg_heap_block(heap, id);
    if (block->site) {
        fg_heap_site *site = site_to_change(heap, block->site, actor->now);
        site->live -= block->size;
        site->lifetime += actor->now - block->birth;
        site->temporary += actor->latest->id == id && actor->latest->birth == block->birth;
        heap->live -= block->size;
    } else if (fg_heap_is_older(block)) {
        heap->older_freed += block->size;
    }
    if (heap->observer)
        heap->observer->end(id);
    fg_blocks_discard(&heap->blocks, id);
}

void fg_heap_adjust(const fg_heap_actor *actor, uint32_t site, int64_t bytes)
{
    if (!site)
        return;
    site_to_change(actor->heap, site, actor->now)->live += (uint64_t)bytes;
    actor->heap->live += (uint64_t)bytes;
}

void fg_heap_zero(fg_heap *heap)
{
    for (size_t id = 0; id < heap->blocks.records.count; id++) {
        heap->blocks.records.items[id].site = 0;
        heap->blocks.records.items[id].birth = 0;
    }
    for (size_t id = 0; id < heap->nesting.nests.count; id++)
        heap->nesting.nests.items[id].older_freed = 0;
    FG_RELEASE(&heap->sites);
    FG_RELEASE(&heap->site_ids);
    FG_RELEASE(&heap->points);
    FG_RELEASE(&heap->holdings);
    *heap = (fg_heap){.blocks = heap->blocks, .nesting = heap->nesting, .observer = heap->observer};
}

void fg_heap_release(fg_heap *heap)
{
    fg_blocks_release(&heap->blocks);
    FG_RELEASE(&heap->nesting.by_address.nodes);
    FG_RELEASE(&heap->nesting.nests);
    FG_RELEASE(&heap->nesting.first_pieces);
    fg_heap_zero(heap);
}
