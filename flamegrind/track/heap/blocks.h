// The records of live heap blocks, and a table of them by address. All zeros is an empty table.
#ifndef FG_TRACK_BLOCKS_H
#define FG_TRACK_BLOCKS_H

#include "base/array.h"

// An allocator can hand out the first bytes of a block that it got from another, so one address
// can be live once in each layer. Only the first two layers are in the table: see pieces.h.
typedef enum {
    FG_LAYER_MALLOC,
    FG_LAYER_NEW,    // a language's own entry points: operator new, __rust_alloc
    FG_LAYER_CUSTOM, // named by --alloc-fn, announced by a client request, or mapped pages
    FG_LAYER_FREED   // no block, but memory that a custom allocator has taken back
} fg_layer;

typedef uint32_t fg_block_id; // 0 is none

typedef struct {
    uintptr_t address; // 0 in a free record
    size_t size;
    uint64_t birth;     // the instruction count at its allocation
    uint32_t site : 28; // 0: not this profile's, being inherited or not collected
    uint32_t layer : 2;
    uint32_t is_arena : 1; // a higher layer has handed out its first bytes
    uint32_t has_note : 1; // whoever added it knows more, under its id
    fg_block_id next;      // in its bucket, or among the free records
} fg_block;

// An allocator call between its entry and its return.
typedef struct {
    uint32_t context;    // 0 if it is not collected
    fg_block_id resized; // unlinked for as long as the call lasts; not for a custom allocator
    size_t size;
    uintptr_t old_address; // of the block to resize, or 0; free for other use once that is unlinked
    uintptr_t result_address; // where it stores the block's address; 0 if it returns it
    uint64_t start_time;
    uint32_t owner; // a custom allocator's
    uint8_t layer;
    bool is_in_place; // it keeps the address, and returns the size that the block now has
    uint8_t special;  // if not 0, whoever began it has more to do at its end
} fg_request;

// Chained, with a hash that keeps neighbours together and records that are reused at once, so
// that the table is as kind to the processor's caches as the program's own heap is.
typedef struct {
    FG_ARRAY(fg_block) records; // by id
    fg_block_id *buckets;
    size_t mask, count;
    fg_block_id first_free;
} fg_blocks;

// The rare parts of the functions below.
fg_block_id fg_blocks_extend(fg_blocks *blocks);
void fg_blocks_rehash(fg_blocks *blocks);

// A new record, which cannot be found until it is linked. Adding moves the records.
static inline fg_block_id fg_blocks_add(fg_blocks *blocks, fg_block block)
{
    fg_block_id id = blocks->first_free;
    if (id)
        blocks->first_free = blocks->records.items[id].next;
    else
        id = fg_blocks_extend(blocks);
    blocks->records.items[id] = block;
    __builtin_prefetch(&blocks->records.items[blocks->first_free], 1);
    return id;
}

static inline fg_block_id *fg_blocks_bucket(const fg_blocks *blocks, uintptr_t address)
{
    size_t page_start = (size_t)((uint64_t)(address >> 12) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return &blocks->buckets[(page_start + (address >> 4)) & blocks->mask];
}

// The link to the block at `address` in `layer`, or else to one there in the other, or NULL.
static inline fg_block_id *fg_blocks_search(const fg_blocks *blocks, uintptr_t address,
                                            fg_layer layer)
{
    if (!blocks->count)
        return NULL;
    fg_block *records = blocks->records.items;
    fg_block_id *found = NULL;
    for (fg_block_id *link = fg_blocks_bucket(blocks, address); *link;
         link = &records[*link].next) {
        if (records[*link].address != address)
            continue;
        found = link;
        if (records[*link].layer == layer)
            break;
    }
    return found;
}

// Makes a record findable, when no other has its address and layer.
static inline void fg_blocks_link_new(fg_blocks *blocks, fg_block_id id)
{
    if (blocks->count >= blocks->mask / 2)
        fg_blocks_rehash(blocks);
    fg_block_id *bucket = fg_blocks_bucket(blocks, blocks->records.items[id].address);
    blocks->records.items[id].next = *bucket;
    *bucket = id;
    blocks->count++;
}

// Makes a record findable. Returns the one that it displaces from its address and layer, or 0.
fg_block_id fg_blocks_link(fg_blocks *blocks, fg_block_id id);

// Takes out the block that a search finds. Its record stays. An arena goes only by its own layer,
// since one operator delete may pass an address on to another.
static inline fg_block_id fg_blocks_unlink(fg_blocks *blocks, uintptr_t address, fg_layer layer)
{
    fg_block_id *link = fg_blocks_search(blocks, address, layer);
    if (!link)
        return 0;
    fg_block_id id = *link;
    const fg_block *block = &blocks->records.items[id];
    if (block->is_arena && block->layer != layer)
        return 0;
    *link = block->next;
    blocks->count--;
    return id;
}

// Frees the record of a block that is not linked.
static inline void fg_blocks_discard(fg_blocks *blocks, fg_block_id id)
{
    blocks->records.items[id] = (fg_block){.next = blocks->first_free};
    blocks->first_free = id;
}

// An empty block still has an address to itself.
static inline uintptr_t fg_block_end(const fg_block *block)
{
    size_t size = block->size ? block->size : 1;
    return size > UINTPTR_MAX - block->address ? UINTPTR_MAX : block->address + size;
}

void fg_blocks_release(fg_blocks *blocks);

#endif
