// The types that the C++ and Rust libraries allocate, from the names of the frames that do it.
#ifndef FG_SYMBOLIZE_LIBRARY_TYPES_H
#define FG_SYMBOLIZE_LIBRARY_TYPES_H

#include "base/array.h"

typedef enum {
    FG_TYPE_NOT_LIBRARY, // the frame says nothing, and nor will those below it
    FG_TYPE_GO_ON,
    FG_TYPE_FOUND,
    FG_TYPE_IS_PARAMETER, // found, and it is the frame's first template parameter
} fg_library_verdict;

// Whether that function needs `parameter`.
bool fg_library_types_is_generic(const char *frame);

// Takes a heap stack's frames one by one, from the allocator's caller down. `type` starts empty,
// and holds the answer so far. `frame` has no parameter list. `parameter` is the name of its first
// template parameter, or NULL.
fg_library_verdict fg_library_types_step(const char *frame, const char *parameter, fg_chars *type);

#endif
