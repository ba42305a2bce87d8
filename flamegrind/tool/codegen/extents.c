#include "tool/codegen/extents.h"

#include "base/array.h"
#include "base/map.h"

// Memory is divided into chunks, and an extent is in the list of the chunk that it starts in. So a
// search begins one chunk early, and an extent that is longer than a chunk is split.
enum { CHUNK_SIZE = 1024, MOST_CHUNKS_TO_SEARCH = 4096 };

typedef struct {
    Addr block, start;
    uint32_t size; // 0 once it is removed
    uint32_t next; // an id
} extent;

static FG_ARRAY(extent) all; // by id - 1
static fg_map first_ids;     // by chunk

void fg_extents_add(Addr block, const VexGuestExtents *extents)
{
    for (unsigned i = 0; i < extents->n_used; i++) {
        // An instruction that cannot be decoded has no length, but it can change too.
        Addr end = extents->base[i] + FG_MAX(extents->len[i], 1);
        for (Addr start = extents->base[i]; start < end; start += CHUNK_SIZE) {
            uint32_t size = (uint32_t)FG_MIN(end - start, CHUNK_SIZE);
            FG_PUSH(&all, (extent){block, start, size, fg_map_get(&first_ids, start / CHUNK_SIZE)});
            fg_map_set(&first_ids, start / CHUNK_SIZE, (uint32_t)all.count);
        }
    }
}

static void remove_if_within(extent *item, Addr first, Addr last, void (*discard)(Addr))
{
    if (!item->size || item->start > last || item->start + item->size <= first)
        return;
    item->size = 0;
    discard(item->block);
}

static void remove_from_chunk(Addr chunk, Addr first, Addr last, void (*discard)(Addr))
{
    uint32_t head = fg_map_get(&first_ids, chunk);
    if (!head)
        return;
    for (uint32_t *id = &head; *id;) {
        extent *item = &all.items[*id - 1];
        remove_if_within(item, first, last, discard);
        if (item->size)
            id = &item->next;
        else
            *id = item->next;
    }
    if (head)
        fg_map_set(&first_ids, chunk, head);
    else
        fg_map_remove(&first_ids, chunk);
}

void fg_extents_remove(Addr start, ULong size, void (*discard)(Addr block))
{
    if (!size)
        return;
    Addr last = start + FG_MIN(size - 1, ~start);
    if (size / CHUNK_SIZE > MOST_CHUNKS_TO_SEARCH) {
        for (size_t i = 0; i < all.count; i++)
            remove_if_within(&all.items[i], start, last, discard);
        return;
    }
    for (Addr chunk = FG_MAX(start / CHUNK_SIZE, 1) - 1; chunk <= last / CHUNK_SIZE; chunk++)
        remove_from_chunk(chunk, start, last, discard);
}

void fg_extents_clear(void)
{
    all.count = 0;
    fg_map_release(&first_ids);
    first_ids = (fg_map){0};
}
