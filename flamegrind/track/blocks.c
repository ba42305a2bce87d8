#include "track/blocks.h"

enum { FIRST_BUCKETS = 1 << 10 };

static inline fg_block_id *bucket_of(const fg_blocks *blocks, uintptr_t address)
{
    size_t page_start = (size_t)((uint64_t)(address >> 12) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return &blocks->buckets[(page_start + (address >> 4)) & blocks->mask];
}

static void grow(fg_blocks *blocks)
{
    fg_block_id *old = blocks->buckets;
    size_t old_count = old ? blocks->mask + 1 : 0;
    blocks->mask = (old ? 4 * old_count : FIRST_BUCKETS) - 1;
    blocks->buckets = fg_host_allocate((blocks->mask + 1) * sizeof *blocks->buckets);
    for (size_t i = 0; i < old_count; i++) {
        for (fg_block_id id = old[i], next; id; id = next) {
            fg_block *block = &blocks->records.items[id];
            fg_block_id *bucket = bucket_of(blocks, block->address);
            next = block->next;
            block->next = *bucket;
            *bucket = id;
        }
    }
    fg_host_release(old);
}

fg_block_id fg_blocks_add(fg_blocks *blocks, fg_block block)
{
    fg_block_id id = blocks->first_free;
    if (id) {
        blocks->first_free = blocks->records.items[id].next;
        blocks->records.items[id] = block;
        return id;
    }
    if (!blocks->records.count)
        FG_RESIZE(&blocks->records, 1);
    if (blocks->records.count == UINT32_MAX)
        fg_host_out_of_memory();
    FG_PUSH(&blocks->records, block);
    return (fg_block_id)(blocks->records.count - 1);
}

fg_block_id fg_blocks_link(fg_blocks *blocks, fg_block_id id)
{
    if (blocks->count >= blocks->mask / 2)
        grow(blocks);
    fg_block *records = blocks->records.items;
    fg_block_id *link = bucket_of(blocks, records[id].address);
    while (*link && (records[*link].address != records[id].address ||
                     records[*link].layer != records[id].layer))
        link = &records[*link].next;
    fg_block_id displaced = *link;
    records[id].next = displaced ? records[displaced].next : 0;
    *link = id;
    blocks->count += !displaced;
    return displaced;
}

fg_block_id fg_blocks_unlink(fg_blocks *blocks, uintptr_t address, fg_layer layer)
{
    if (!blocks->count)
        return 0;
    fg_block *records = blocks->records.items;
    fg_block_id *found = NULL;
    for (fg_block_id *link = bucket_of(blocks, address); *link; link = &records[*link].next) {
        if (records[*link].address != address)
            continue;
        found = link;
        if (records[*link].layer == layer)
            break;
    }
    if (!found)
        return 0;
    fg_block_id id = *found;
    *found = records[id].next;
    blocks->count--;
    return id;
}

void fg_blocks_discard(fg_blocks *blocks, fg_block_id id)
{
    blocks->records.items[id] = (fg_block){.next = blocks->first_free};
    blocks->first_free = id;
}

void fg_blocks_release(fg_blocks *blocks)
{
    FG_RELEASE(&blocks->records);
    fg_host_release(blocks->buckets);
    *blocks = (fg_blocks){0};
}
