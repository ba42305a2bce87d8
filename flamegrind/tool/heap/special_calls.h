// Follows the allocator calls that do more than make or free one block of a given size: copying
// strings, telling a block's usable size, and keeping heaps that are freed as a whole.
#ifndef FG_TOOL_SPECIAL_CALLS_H
#define FG_TOOL_SPECIAL_CALLS_H

#include "tool/code/entry_point.h"
#include "tool/hooks.h"

extern const fg_hooks fg_special_calls_hooks;

// Once there is such a heap, any call may allocate in it.
extern bool fg_special_calls_has_heaps;

static inline bool fg_special_calls_includes(const fg_allocator *allocator)
{
    return allocator->role || allocator->usable || allocator->heap || fg_special_calls_has_heaps;
}

// A helper for the entry of a function that allocates nothing.
void fg_special_calls_enter(const fg_allocator *allocator);

// Amends the request that the running thread has just begun.
void fg_special_calls_begin(const fg_allocator *allocator);

// Completes the thread's request, if it is `special`. The function returned `result`.
void fg_special_calls_complete(fg_thread *thread, Addr result);

// For the leak search.
size_t fg_special_calls_slack(fg_block_id id);

#endif
