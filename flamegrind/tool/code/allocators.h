// The functions that are allocator entry points.
#ifndef FG_TOOL_ALLOCATORS_H
#define FG_TOOL_ALLOCATORS_H

#include "tool/code/entry_point.h"

// The allocator with that symbol, or NULL.
const fg_allocator *fg_allocators_find(const char *symbol);

// Other programs have a tc_new or an mi_free too. For such a symbol, this is part of the name of
// another that only the allocator's own object has. Otherwise it is NULL.
const char *fg_allocators_telltale(const char *symbol);

// Which of two that share an address names the frame.
bool fg_allocators_is_better(const fg_allocator *allocator, const fg_allocator *other);

// What a symbol, with its clone suffix, is in an object that defines FG_REDIS_SYMBOL; or NULL.
// Other programs use the same names for other things.
#define FG_REDIS_SYMBOL "je_malloc_with_usize"
const fg_allocator *fg_allocators_find_in_redis(const char *symbol);

#endif
