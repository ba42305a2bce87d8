// The allocators and wrappers that the user names with --alloc-fn.
#ifndef FG_TOOL_SPECS_H
#define FG_TOOL_SPECS_H

#include "tool/code/entry_point.h"
#include "tool/options.h"

fg_option_parser fg_specs_parse;

// Whether any has been named.
bool fg_specs_exist(void);

// Once the tracker exists. Returns the first owner that is left for others.
uint32_t fg_specs_init(void);

// What the user has said about the function with that symbol, or NULL.
const fg_allocator *fg_specs_find(const char *symbol);

// Records the patterns, for profile/wrappers.h.
void fg_specs_add_facts(fg_profile *profile);

#endif
