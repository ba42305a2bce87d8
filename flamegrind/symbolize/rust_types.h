// The types that Rust's collections and boxes allocate.
#ifndef FG_SYMBOLIZE_RUST_TYPES_H
#define FG_SYMBOLIZE_RUST_TYPES_H

#include "symbolize/library_types.h"

// All zeros before the first frame.
typedef struct {
    const char *container; // the collection that gave the answer, while its own methods follow
    bool has_buffer;       // RawVec has asked for the block
} fg_rust_search;

// Whether a frame of that name needs its `parameter`.
bool fg_rust_types_is_generic(const char *name);

fg_library_verdict fg_rust_types_step(fg_rust_search *search, fg_library_frame frame,
                                      fg_library_type *answer);

#endif
