// A heap stack as Memcheck would show it, and the names that it could give each frame.
#ifndef FG_PROFILE_LEAK_STACK_H
#define FG_PROFILE_LEAK_STACK_H

#include "profile/profile.h"
#include "profile/suppressions.h"

typedef struct {
    fg_function_id function;
    fg_location_id location; // of its call to the frame before
    // Memcheck does not see this frame, as it left by a tail call. An entry may still name it.
    bool is_optional;
    // It stands for what Memcheck's own version of the allocator `function` calls.
    bool is_inner_allocator;
} fg_leak_frame;

typedef FG_ARRAY(fg_leak_frame) fg_leak_stack;

// Replaces `stack` with a context's frames that have code, from the allocator outwards.
void fg_leak_stack_find(const fg_profile *profile, fg_context_id context, fg_leak_stack *stack);

// The function's mangled name.
const char *fg_leak_stack_symbol(const fg_symbols *symbols, fg_function_id function);

bool fg_leak_stack_is_below_main(const char *symbol);

bool fg_leak_stack_matches(const fg_symbols *symbols, fg_leak_frame frame, fg_frame_rule rule);

#endif
