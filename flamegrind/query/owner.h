// Decides which frame of a stack answers for its cost: the user's own, where there is one.
#ifndef FG_QUERY_OWNER_H
#define FG_QUERY_OWNER_H

#include "profile/profile.h"

// How close a function is to the person who reads the report.
typedef enum {
    FG_CLOSENESS_NONE,    // allocators and frames without code
    FG_CLOSENESS_RUNTIME, // libc, the standard library, the kernel
    FG_CLOSENESS_LIBRARY, // other libraries, and installed programs
    FG_CLOSENESS_USER
} fg_closeness;

// A new array, by function.
fg_closeness *fg_owner_closeness(const fg_symbols *symbols);

// A new array, by context: the innermost of the frames on its stack that are closest.
fg_context_id *fg_owner_of_contexts(const fg_profile *profile, const fg_closeness *closeness);

// For one context: the frame of its stack that its owner called, or 0 if it is its own owner.
fg_context_id fg_owner_find_callee(const fg_profile *profile, const fg_closeness *closeness,
                                   fg_context_id id);

// A new array, by file, of whether it is the user's own.
bool *fg_owner_files(const fg_profile *profile, const fg_closeness *closeness);

// How to build the program so that it has lines, such as "with -g". NULL if no build gives them,
// for which FG_OWNER_NO_JIT_LINES is the reason.
const char *fg_owner_build_for_lines(const fg_symbols *symbols);

#define FG_OWNER_NO_JIT_LINES "Java, Node and Erlang have costs by function, and none by line"

// Whether the user's own code has symbols but no lines, and another build would give it them.
bool fg_owner_lacks_lines(const fg_symbols *symbols, const fg_closeness *closeness);

#endif
