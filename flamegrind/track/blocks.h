// The table of live heap blocks, by address. All zeros is an empty table.
#ifndef FG_TRACK_BLOCKS_H
#define FG_TRACK_BLOCKS_H

#include "base/array.h"

// An allocator can hand out the first bytes of a block that it got from another, so one address
// can be live once in each layer.
typedef enum { FG_LAYER_MALLOC, FG_LAYER_NEW, FG_LAYER_CUSTOM } fg_layer;

typedef uint32_t fg_block_id; // 0 is none

typedef struct {
    uintptr_t address; // 0 in a free record
    size_t size;
    uint64_t birth;     // the instruction count at its allocation
    uint32_t site : 30; // 0: not this profile's, being inherited or not collected
    uint32_t layer : 2;
    fg_block_id next; // in its bucket, or among the free records
} fg_block;

// An allocator call between its entry and its return.
typedef struct {
    uint32_t context;    // 0 if it is not collected
    fg_block_id resized; // unlinked for as long as the call lasts
    size_t size;
    uintptr_t result_address; // where it stores the block's address; 0 if it returns it
    fg_layer layer;
} fg_request;

// Chained, with a hash that keeps neighbours together and records that are reused at once, so
// that the table is as kind to the processor's caches as the program's own heap is.
typedef struct {
    FG_ARRAY(fg_block) records; // by id
    fg_block_id *buckets;
    size_t mask, count;
    fg_block_id first_free;
} fg_blocks;

// A new record, which cannot be found until it is linked. Adding moves the records.
fg_block_id fg_blocks_add(fg_blocks *blocks, fg_block block);

// Makes a record findable. Returns the one that it displaces from its address and layer, or 0.
fg_block_id fg_blocks_link(fg_blocks *blocks, fg_block_id id);

// Takes out the block at `address`, that of `layer` if there are several. Its record stays.
fg_block_id fg_blocks_unlink(fg_blocks *blocks, uintptr_t address, fg_layer layer);

// Frees the record of a block that is not linked.
void fg_blocks_discard(fg_blocks *blocks, fg_block_id id);

void fg_blocks_release(fg_blocks *blocks);

#endif
