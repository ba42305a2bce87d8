// The types that the C++ and Rust libraries allocate, from the frames that do it.
#ifndef FG_SYMBOLIZE_LIBRARY_TYPES_H
#define FG_SYMBOLIZE_LIBRARY_TYPES_H

#include "base/array.h"

typedef struct {
    const char *name;      // without the list of parameters
    const char *parameter; // the name of its first template parameter, or NULL
} fg_library_frame;

// All zeros before the first frame.
typedef struct {
    fg_chars type;         // the answer so far
    const char *container; // the Rust collection that gave it, while its own methods follow
    bool has_buffer;       // Rust's RawVec has asked for the block
} fg_library_search;

typedef enum {
    FG_TYPE_SETTLED, // no frame below has more to say
    FG_TYPE_GO_ON,
    FG_TYPE_IS_PARAMETER, // settled, and the block is one of this frame's first template parameter
} fg_library_verdict;

// Whether a frame of that name needs its `parameter`.
bool fg_library_types_is_generic(const char *name);

// Takes a heap stack's frames one by one, from the allocator's caller down.
fg_library_verdict fg_library_types_step(fg_library_search *search, fg_library_frame frame);

#endif
