#include "tool/heap/pools.h"

#include "tool/code/places.h"
#include "tool/options.h"
#include "tool/state.h"
#include "tool/threads.h"
#include "track/heap/pieces.h"
#include "track/heap/requests.h"

static fg_map owners; // by the address that names the pool
static fg_ids spare_owners;
static uint32_t first_pool, next_owner;

void fg_pools_init(uint32_t first_owner)
{
    first_pool = next_owner = first_owner;
}

static uint32_t open_pool(Addr pool)
{
    uint32_t owner = fg_map_get(&owners, pool);
    if (!owner) {
        owner = spare_owners.count ? spare_owners.items[--spare_owners.count] : next_owner++;
        fg_map_set(&owners, pool, owner);
    }
    return owner;
}

static fg_heap_actor actor_for(ThreadId tid)
{
    return fg_requests_actor(fg_state.tracker, fg_threads_find(tid));
}

static void close_pool(ThreadId tid, Addr pool)
{
    uint32_t owner = fg_map_get(&owners, pool);
    if (!owner)
        return;
    fg_heap_actor actor = actor_for(tid);
    fg_pieces_trim(&actor, owner, 0, 0);
    fg_map_remove(&owners, pool);
    FG_PUSH(&spare_owners, owner);
}

static void move_pool(ThreadId tid, Addr from, Addr to)
{
    uint32_t owner = fg_map_get(&owners, from);
    if (!owner || from == to)
        return;
    close_pool(tid, to);
    fg_map_remove(&owners, from);
    fg_map_set(&owners, to, owner);
}

static void add_piece(ThreadId tid, uint32_t owner, Addr address, SizeT size, bool is_resize)
{
    fg_tracker *tracker = fg_state.tracker;
    const fg_stack *stack = fg_threads_find(tid)->stack;
    // An allocator that is known by its name is counted when it returns.
    if (!address || fg_options.pages_as_heap || fg_requests_current(stack))
        return;
    fg_node *node = fg_places_leaf(stack->context, VG_(get_IP)(tid) - 1);
    fg_allocation allocation = {fg_requests_context(tracker, node, size), address, size,
                                FG_LAYER_CUSTOM, is_resize};
    fg_heap_actor actor = actor_for(tid);
    fg_pieces_add(&actor, &allocation, owner);
}

// Returns whether there was such a piece. An allocator that is known by its name owns its pieces,
// though it may announce them.
static bool free_piece(ThreadId tid, uint32_t owner, Addr address)
{
    const fg_heap *heap = &fg_state.tracker->heap;
    if (!owner || !heap->nesting.is_active)
        return false;
    fg_block_id id = fg_pieces_find(heap, address, owner);
    for (uint32_t named = FG_FIRST_OTHER_OWNER; !id && named < first_pool; named++)
        id = fg_pieces_find(heap, address, owner = named);
    if (id)
        fg_requests_free(fg_state.tracker, fg_threads_find(tid), address, FG_LAYER_CUSTOM, owner);
    return id;
}

static void trim_pool(ThreadId tid, uint32_t owner, Addr start, SizeT size)
{
    fg_heap_actor actor = actor_for(tid);
    fg_pieces_trim(&actor, owner, start, start + FG_MIN(size, UINTPTR_MAX - start));
}

bool fg_pools_request(ThreadId tid, const UWord *arguments, UWord *result)
{
    Addr first = arguments[1];
    UWord answer = 0;
    switch (arguments[0]) {
    case VG_USERREQ__MALLOCLIKE_BLOCK:
        add_piece(tid, FG_OWNER_ANNOUNCED, first, arguments[2], false);
        break;
    case VG_USERREQ__FREELIKE_BLOCK:
        free_piece(tid, FG_OWNER_ANNOUNCED, first);
        break;
    case VG_USERREQ__RESIZEINPLACE_BLOCK:
        if (free_piece(tid, FG_OWNER_ANNOUNCED, first))
            add_piece(tid, FG_OWNER_ANNOUNCED, first, arguments[3], true);
        break;
    case VG_USERREQ__CREATE_MEMPOOL:
        close_pool(tid, first);
        open_pool(first);
        break;
    case VG_USERREQ__DESTROY_MEMPOOL:
        close_pool(tid, first);
        break;
    case VG_USERREQ__MOVE_MEMPOOL:
        move_pool(tid, first, arguments[2]);
        break;
    case VG_USERREQ__MEMPOOL_ALLOC:
        add_piece(tid, open_pool(first), arguments[2], arguments[3], false);
        break;
    case VG_USERREQ__MEMPOOL_FREE:
        free_piece(tid, fg_map_get(&owners, first), arguments[2]);
        break;
    case VG_USERREQ__MEMPOOL_CHANGE: // the piece may have ended already, with a block that moved
        free_piece(tid, open_pool(first), arguments[2]);
        add_piece(tid, open_pool(first), arguments[3], arguments[4], true);
        break;
    case VG_USERREQ__MEMPOOL_TRIM:
        trim_pool(tid, open_pool(first), arguments[2], arguments[3]);
        break;
    case VG_USERREQ__MEMPOOL_EXISTS:
        answer = fg_map_get(&owners, first) != 0;
        break;
    default:
        return false;
    }
    *result = answer;
    return true;
}
