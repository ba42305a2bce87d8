// Tells, from their names, the work of allocators and of the C library from the program's own.
#ifndef FG_TOOL_RUNTIME_H
#define FG_TOOL_RUNTIME_H

#include "profile/tree.h"

typedef enum { FG_PURPOSE_PROGRAM = 1, FG_PURPOSE_ALLOCATOR, FG_PURPOSE_STACK } fg_purpose;

// What a stack maps memory for.
fg_purpose fg_runtime_purpose(fg_context_id context);

// Whether a stack allocates for the runtime itself: a thread's storage, or an allocator's state.
bool fg_runtime_allocates(fg_context_id context);

// Whether a stack is at the normal end of exit, with no handler of the program's running.
bool fg_runtime_has_exited(fg_context_id context);

// Whether an object is an allocator and nothing else.
bool fg_runtime_is_allocator_library(const char *path);

// Whether a variable, by its mangled name, has the free lists of a statically linked allocator.
bool fg_runtime_is_allocator_variable(const char *symbol);

#endif
