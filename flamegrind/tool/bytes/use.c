#include "tool/bytes/use.h"

#include "tool/bytes/shadow.h"
#include "tool/state.h"
#include "track/heap/requests.h"

enum { LARGEST_BY_OFFSET = 4096 };

typedef struct {
    uint64_t bytes[2];  // read and written
    uint64_t untouched; // in the blocks that have ended
    // By offset, how many more reads and writes that byte had than the one before it. A read of
    // bytes 8 to 11 adds 1 at 8 and takes 1 away at 12. NULL unless all blocks have `size`.
    uint64_t (*changes)[2];
    size_t size;
    bool has_blocks;
} site_use;

// The part of a large block that lies in one chunk, up to a multiple of 64. Some are remembered,
// since a loop over arrays keeps coming back to them.
typedef struct {
    Addr start;
    size_t size; // 0 if the slot is free
    uint64_t *touched;
    uint64_t *bytes; // its site's
} window;

static FG_ARRAY(site_use) sites;
static window windows[1 << 10];
static FG_ARRAY(window *) open_windows;

static void close_windows(void)
{
    while (open_windows.count)
        open_windows.items[--open_windows.count]->size = 0;
}

static inline void mark(Addr address, size_t size)
{
    for (size_t step; size; address += step, size -= step) {
        step = fg_shadow_step(address, size, 64);
        fg_shadow *chunk = fg_shadow_at(address);
        if (!chunk->touched)
            chunk->touched = fg_host_allocate(FG_SHADOW_SIZE / 8);
        chunk->touched[address % FG_SHADOW_SIZE / 64] |= fg_shadow_mask(address, step);
    }
}

typedef enum { COUNT, CLEAR, COPY } sweep_action;

// Returns how many bytes of a range are touched. A copy goes `distance` further on.
static inline uint64_t sweep(Addr address, size_t size, sweep_action action, Addr distance)
{
    uint64_t count = 0;
    for (size_t step; size; address += step, size -= step) {
        uint64_t *touched = fg_shadow_at(address)->touched;
        step = fg_shadow_step(address, size, touched ? 64 : FG_SHADOW_SIZE);
        if (!touched)
            continue;
        uint64_t *word = &touched[address % FG_SHADOW_SIZE / 64];
        uint64_t bits = *word & fg_shadow_mask(address, step);
        count += (uint64_t)__builtin_popcountll(bits);
        if (action == CLEAR)
            *word ^= bits;
        if (action == COPY && bits == fg_shadow_mask(address, step))
            mark(address + distance, step);
        else
            for (unsigned bit = 0; action == COPY && bits; bit++, bits >>= 1)
                mark(address - address % 64 + bit + distance, bits & 1);
    }
    return count;
}

// What was in use before a block was resized still is.
static void inherit(const fg_block *block, const fg_block *former)
{
    size_t kept = former ? FG_MIN(former->size, block->size) : 0;
    Addr distance = former ? block->address - former->address : 0;
    if (!distance) {
        sweep(block->address + kept, block->size - kept, CLEAR, 0);
        return;
    }
    sweep(block->address, block->size, CLEAR, 0);
    sweep(former->address, kept, COPY, distance);
}

void fg_use_begin(const fg_block *block, const fg_block *former)
{
    inherit(block, former);
    if (!block->site)
        return;
    if (block->site >= sites.capacity)
        close_windows();
    if (block->site >= sites.count)
        FG_RESIZE(&sites, (size_t)block->site + 1);
    site_use *site = &sites.items[block->site];
    if (!site->has_blocks && block->size <= LARGEST_BY_OFFSET) {
        site->changes = fg_host_allocate((block->size + 1) * sizeof *site->changes);
        site->size = block->size;
    } else if (site->changes && site->size != block->size) {
        fg_host_release(site->changes);
        site->changes = NULL;
    }
    site->has_blocks = true;
}

// An arena's bytes are those of the blocks in it.
static uint64_t untouched(const fg_block *block)
{
    return block->is_arena ? 0 : block->size - sweep(block->address, block->size, COUNT, 0);
}

void fg_use_end(const fg_block *block)
{
    if (block->size > LARGEST_BY_OFFSET)
        close_windows();
    if (block->site)
        sites.items[block->site].untouched += untouched(block);
}

static inline void tally(site_use *site, size_t offset, size_t size, UWord is_write)
{
    site->bytes[is_write] += size;
    if (site->changes) {
        site->changes[offset][is_write]++;
        site->changes[offset + size][is_write]--;
    }
}

static void count_range(Addr address, size_t size, UWord is_write)
{
    for (size_t step; size; address += step, size -= step) {
        const fg_shadow *chunk = fg_shadow_at(address);
        fg_block_id id = fg_shadow_owner(chunk, address);
        const fg_block *block = id ? fg_heap_block(&fg_state.tracker->heap, id) : NULL;
        if (!block || address - block->address >= block->size) {
            step = id || chunk->owners ? fg_shadow_step(address, size, FG_GRANULE)
                                       : fg_shadow_step(address, size, FG_SHADOW_SIZE);
            continue;
        }
        size_t offset = address - block->address;
        step = FG_MIN(size, block->size - offset);
        if (block->site) {
            tally(&sites.items[block->site], offset, step, is_write);
            mark(address, step);
        }
    }
}

static bool is_in_allocator(void)
{
    return fg_state.running && fg_requests_current(fg_state.running->stack);
}

static void open_window(window *slot, const fg_block *block, Addr address)
{
    Addr chunk = address - address % FG_SHADOW_SIZE, end = block->address + block->size;
    Addr start = FG_MAX(chunk, block->address);
    end = FG_MIN(chunk + FG_SHADOW_SIZE, end - end % 64);
    if (end <= start)
        return;
    if (!slot->size)
        FG_PUSH(&open_windows, slot);
    *slot = (window){start, end - start, fg_shadow_at(address)->touched,
                     sites.items[block->site].bytes};
}

// Nearly every access lies within one block, and within one word of `touched`.
static inline void count_outside_window(window *slot, Addr address, size_t size, UWord is_write)
{
    const fg_block *blocks = fg_state.tracker->heap.blocks.records.items;
    const fg_shadow *chunk = fg_shadow_at(address);
    fg_block_id id = fg_shadow_owner(chunk, address);
    if (!id || !chunk->touched || !blocks[id].site || address % 64 + size > 64 ||
        address - blocks[id].address + size > blocks[id].size) {
        if (id || address % FG_GRANULE + size > FG_GRANULE)
            count_range(address, size, is_write);
        return;
    }
    chunk->touched[address % FG_SHADOW_SIZE / 64] |= fg_shadow_mask(address, size);
    tally(&sites.items[blocks[id].site], address - blocks[id].address, size, is_write);
    if (blocks[id].size > LARGEST_BY_OFFSET)
        open_window(slot, &blocks[id], address);
}

void fg_use_count(const fg_access *accesses, size_t count)
{
    if (is_in_allocator())
        return;
    for (const fg_access *each = accesses; each != accesses + count; each++) {
        Addr address = each->address;
        size_t size = each->kind >> 1;
        window *slot = &windows[(address >> FG_SHADOW_BITS) % FG_COUNT_OF(windows)];
        if (__builtin_expect(address - slot->start >= slot->size || address % 64 + size > 64, 0)) {
            count_outside_window(slot, address, size, each->kind & 1);
            continue;
        }
        slot->bytes[each->kind & 1] += size;
        uint64_t *word = &slot->touched[address % FG_SHADOW_SIZE / 64];
        if (*word != UINT64_MAX)
            *word |= fg_shadow_mask(address, size);
    }
}

void fg_use_access(Addr address, UWord size, UWord is_write)
{
    if (!is_in_allocator())
        count_range(address, size, is_write);
}

static void add_offsets(fg_details *details, const site_use *site, fg_context_id context)
{
    fg_detail run = {.context = context, .kind = FG_DETAIL_ACCESSES};
    for (size_t offset = 0; offset < site->size; offset++) {
        const uint64_t *change = site->changes[offset];
        if (!offset || change[0] || change[1]) {
            run.offset = offset;
            run.reads += change[0];
            run.writes += change[1];
            FG_PUSH(details, run);
        }
        FG_LAST(details).size++;
    }
}

void fg_use_measure(fg_export_extras *extras, bool (*is_followed)(fg_block_id))
{
    const fg_heap *heap = &fg_state.tracker->heap;
    for (size_t id = 1; id < sites.count; id++) {
        const site_use *site = &sites.items[id];
        fg_column_add(&extras->by_site[FG_HEAP_READ], id, site->bytes[0]);
        fg_column_add(&extras->by_site[FG_HEAP_WRITTEN], id, site->bytes[1]);
        fg_column_add(&extras->by_site[FG_UNTOUCHED], id, site->untouched);
        if (site->changes)
            add_offsets(&extras->details, site, heap->sites.items[id].context);
    }
    for (fg_block_id id = 1; id < heap->blocks.records.count; id++) {
        const fg_block *block = fg_heap_block(heap, id);
        if (block->site && is_followed(id))
            fg_column_add(&extras->by_site[FG_UNTOUCHED], block->site, untouched(block));
    }
}

void fg_use_reset(void)
{
    close_windows();
    for (size_t id = 0; id < sites.count; id++)
        fg_host_release(sites.items[id].changes);
    FG_RELEASE(&sites);
}
