#include "tool/heap/special_calls.h"

#include "tool/state.h"
#include "track/heap/requests.h"

// What a request has left to do at its end.
enum {
    ALLOCATES = 1,
    ALLOCATES_STRING,
    ALWAYS_FREES,
    STORES_USABLE,
    RETURNS_USABLE,
    RETURNS_HEAP,
    DOES_NOTHING
};

// It holds only while its block has `has_note`, but stays in its heap's list until it is used
// again.
typedef struct {
    uint32_t slack, heap;
    fg_block_id previous, next;
} note;

typedef struct {
    uint32_t heap;
    fg_object_id object; // the allocator's: another malloc knows nothing of it
} default_heap;

bool fg_special_calls_has_heaps;

static FG_ARRAY(note) notes;            // by block
static fg_map heaps;                    // numbers from 1, by handle
static fg_ids first_blocks;             // by heap
static FG_ARRAY(default_heap) defaults; // by ThreadId

static uint32_t heap_of(Addr handle)
{
    if (handle && !fg_map_get(&heaps, handle)) {
        FG_RESIZE(&first_blocks, FG_MAX(first_blocks.count, (size_t)1) + 1);
        fg_map_set(&heaps, handle, (uint32_t)first_blocks.count - 1);
        fg_special_calls_has_heaps = true;
    }
    return handle ? fg_map_get(&heaps, handle) : 0;
}

static void move_to_heap(fg_block_id id, uint32_t heap)
{
    note *own = &notes.items[id];
    if (own->next)
        notes.items[own->next].previous = own->previous;
    if (own->previous)
        notes.items[own->previous].next = own->next;
    else if (own->heap)
        first_blocks.items[own->heap] = own->next;
    *own = (note){own->slack, heap, 0, heap ? first_blocks.items[heap] : 0};
    if (own->next)
        notes.items[own->next].previous = id;
    if (heap)
        first_blocks.items[heap] = id;
}

static fg_block *block_of(fg_block_id id)
{
    return fg_heap_block(&fg_state.tracker->heap, id);
}

static fg_block_id block_at(Addr address)
{
    const fg_block_id *link =
        fg_blocks_search(&fg_state.tracker->heap.blocks, address, FG_LAYER_MALLOC);
    return link ? *link : 0;
}

static note *note_of(fg_block_id id)
{
    if (id >= notes.count)
        FG_RESIZE(&notes, (size_t)id + 1);
    if (!block_of(id)->has_note) {
        move_to_heap(id, 0);
        notes.items[id].slack = 0;
        block_of(id)->has_note = true;
    }
    return &notes.items[id];
}

static void set_usable_size(fg_block_id id, size_t usable)
{
    if (id && usable >= block_of(id)->size)
        note_of(id)->slack = (uint32_t)FG_MIN(usable - block_of(id)->size, (size_t)UINT32_MAX);
}

static void end_heap(fg_thread *thread, uint32_t heap, bool frees)
{
    for (fg_block_id id; heap && (id = first_blocks.items[heap]);) {
        move_to_heap(id, 0);
        if (frees && block_of(id)->has_note)
            fg_requests_free(fg_state.tracker, thread, block_of(id)->address, block_of(id)->layer,
                             0);
    }
    for (size_t tid = 0; tid < defaults.count; tid++)
        if (defaults.items[tid].heap == heap)
            defaults.items[tid].heap = 0;
}

static fg_object_id running_object(const fg_thread *thread)
{
    const fg_tracker *tracker = fg_state.tracker;
    fg_edge edge = fg_contexts_edge(&tracker->contexts, thread->stack->context);
    return tracker->symbols->functions.items[edge.function].object;
}

static void watch(fg_thread *thread, fg_request request)
{
    if (!fg_requests_is_nested(thread->stack, FG_LAYER_MALLOC))
        fg_stack_mark(thread->stack, FG_MARK_REQUEST)->request = request;
}

void fg_special_calls_enter(const fg_allocator *allocator)
{
    fg_block_id id = allocator->role == FG_ROLE_USABLE_SIZE ? block_at(fg_entry_argument(1)) : 0;
    if (allocator->role == FG_ROLE_USABLE_SIZE &&
        (!id || (block_of(id)->has_note && notes.items[id].slack)))
        return;
    fg_cursor *cursor = fg_state_cursor();
    fg_thread *thread = fg_state_read(cursor);
    uint32_t heap = heap_of(fg_entry_argument(allocator->heap));
    if (id)
        watch(thread, (fg_request){.old_address = fg_entry_argument(1), .special = RETURNS_USABLE});
    else if (allocator->role == FG_ROLE_NAME_HEAP)
        watch(thread, (fg_request){.owner = heap, .special = RETURNS_HEAP});
    else if (allocator->role == FG_ROLE_DEFAULT_HEAP)
        defaults.items[VG_(get_running_tid)()] = (default_heap){heap, running_object(thread)};
    else
        end_heap(thread, heap, allocator->role == FG_ROLE_DESTROY_HEAP);
    fg_state_write(cursor);
}

void fg_special_calls_begin(const fg_allocator *allocator)
{
    const fg_thread *thread = fg_state.running;
    fg_request *request = &FG_LAST(&thread->stack->marks).request;
    if (request->layer == FG_LAYER_CUSTOM || request->is_in_place)
        return;
    default_heap usual = defaults.items[VG_(get_running_tid)()];
    if (allocator->heap)
        request->owner = heap_of(fg_entry_argument(allocator->heap));
    else if (usual.heap && usual.object == running_object(thread))
        request->owner = usual.heap;
    request->special = allocator->role == FG_ROLE_ALWAYS_FREES ? ALWAYS_FREES : ALLOCATES;
    if (allocator->role == FG_ROLE_STRING)
        request->special = fg_entry_argument(allocator->buffer) ? DOES_NOTHING : ALLOCATES_STRING;
    if (fg_entry_argument(allocator->usable)) {
        request->special = STORES_USABLE;
        request->old_address = fg_entry_argument(allocator->usable);
    }
}

static void measure_string(fg_request *request, Addr address)
{
    fg_tracker *tracker = fg_state.tracker;
    request->size =
        address && fg_client_can_read(address, 1) ? fg_length((const char *)address) + 1 : 1;
    if (!request->context || !tracker->size_frames[0])
        return;
    const fg_node *size_frame = fg_contexts_node(&tracker->contexts, request->context);
    request->context = fg_requests_size_frame(
        tracker, fg_contexts_parent(&tracker->contexts, size_frame), request->size);
}

static void complete_allocation(fg_thread *thread, fg_request *request, Addr address)
{
    if (request->special == ALLOCATES_STRING)
        measure_string(request, address);
    if (request->special == ALWAYS_FREES && !address)
        request->size = 0; // resizing to nothing frees
    // A block that is resized where it lies stays in its heap.
    const fg_block *old = request->resized ? block_of(request->resized) : NULL;
    uint32_t heap = request->owner;
    if (old && old->address == address)
        heap = old->has_note ? notes.items[request->resized].heap : 0;
    Addr usable = request->special == STORES_USABLE ? request->old_address : 0;
    fg_requests_complete(fg_state.tracker, thread, address);
    fg_block_id id = address && (heap || usable) ? block_at(address) : 0;
    if (!id)
        return;
    note_of(id);
    move_to_heap(id, heap);
    if (usable && fg_client_can_read(usable, sizeof(size_t)))
        set_usable_size(id, *(const size_t *)usable);
}

void fg_special_calls_complete(fg_thread *thread, Addr result)
{
    fg_request *request = &FG_LAST(&thread->stack->marks).request;
    if (request->special < RETURNS_USABLE) {
        complete_allocation(thread, request, result);
        return;
    }
    if (request->special == RETURNS_USABLE)
        set_usable_size(block_at(request->old_address), result);
    if (request->special == RETURNS_HEAP && result && request->owner)
        fg_map_set(&heaps, result, request->owner);
    thread->stack->marks.count--;
}

size_t fg_special_calls_slack(fg_block_id id)
{
    return notes.items[id].slack;
}

static void create_thread(ThreadId parent, ThreadId tid, fg_thread *thread)
{
    (void)parent, (void)thread;
    if (tid >= defaults.count)
        FG_RESIZE(&defaults, (size_t)tid + 1);
    defaults.items[tid].heap = 0;
}

const fg_hooks fg_special_calls_hooks = {.create_thread = create_thread};
