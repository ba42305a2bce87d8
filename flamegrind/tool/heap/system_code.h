// Tells, from their names, the work of allocators and of the C library from the program's own.
#ifndef FG_TOOL_SYSTEM_CODE_H
#define FG_TOOL_SYSTEM_CODE_H

#include "track/heap/leaks.h"

typedef enum { FG_PURPOSE_PROGRAM = 1, FG_PURPOSE_ALLOCATOR, FG_PURPOSE_STACK } fg_purpose;

// What a stack maps memory for.
fg_purpose fg_system_code_purpose(fg_context_id context);

// Whom a stack allocates for.
fg_holder fg_system_code_holder(fg_context_id context);

// Whether a stack is at the normal end of exit, with no handler of the program's running.
bool fg_system_code_has_exited(fg_context_id context);

// Whether an object is an allocator and nothing else.
bool fg_system_code_is_allocator_library(const char *path);

// Whether a variable, by its mangled name, is the runtime's and only seems to point to live blocks.
bool fg_system_code_is_false_root(const char *symbol);

#endif
