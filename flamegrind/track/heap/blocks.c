#include "track/heap/blocks.h"

enum { FIRST_BUCKETS = 1 << 10 };

void fg_blocks_rehash(fg_blocks *blocks)
{
    fg_block_id *old = blocks->buckets;
    size_t old_count = old ? blocks->mask + 1 : 0;
    blocks->mask = (old ? 4 * old_count : FIRST_BUCKETS) - 1;
    blocks->buckets = fg_host_allocate((blocks->mask + 1) * sizeof *blocks->buckets);
    for (size_t i = 0; i < old_count; i++) {
        for (fg_block_id id = old[i], next; id; id = next) {
            fg_block *block = &blocks->records.items[id];
            fg_block_id *bucket = fg_blocks_bucket(blocks, block->address);
            next = block->next;
            block->next = *bucket;
            *bucket = id;
        }
    }
    fg_host_release(old);
}

fg_block_id fg_blocks_extend(fg_blocks *blocks)
{
    if (!blocks->records.count)
        FG_RESIZE(&blocks->records, 1);
    if (blocks->records.count == UINT32_MAX)
        fg_host_out_of_memory();
    FG_RESERVE(&blocks->records, blocks->records.count + 1);
    return (fg_block_id)blocks->records.count++;
}

fg_block_id fg_blocks_link(fg_blocks *blocks, fg_block_id id)
{
    const fg_block *block = &blocks->records.items[id];
    const fg_block_id *link = fg_blocks_search(blocks, block->address, block->layer);
    fg_block_id displaced = 0;
    if (link && blocks->records.items[*link].layer == block->layer)
        displaced = fg_blocks_unlink(blocks, block->address, block->layer);
    fg_blocks_link_new(blocks, id);
    return displaced;
}

void fg_blocks_release(fg_blocks *blocks)
{
    FG_RELEASE(&blocks->records);
    fg_host_release(blocks->buckets);
    *blocks = (fg_blocks){0};
}
