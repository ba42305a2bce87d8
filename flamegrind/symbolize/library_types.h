// The types that the C++ and Rust libraries allocate, from the frames that do it. A search takes a
// heap stack's frames one by one, from the allocator's caller down.
#ifndef FG_SYMBOLIZE_LIBRARY_TYPES_H
#define FG_SYMBOLIZE_LIBRARY_TYPES_H

#include "base/array.h"

typedef struct {
    const char *name;      // without the list of parameters
    const char *parameter; // the name of its first template parameter, if Rust's rules need that
    bool has_debug_info;   // without it, the frames that are inlined into this one are missing
} fg_library_frame;

// Where a frame's debug info has the type of the block, or of its elements.
typedef enum {
    FG_ENTRY_UNCHANGED, // the frame has nothing new to say
    FG_ENTRY_NOWHERE,
    FG_ENTRY_RESULT,          // the function returns a pointer to it
    FG_ENTRY_PARAMETER,       // the function's first template parameter
    FG_ENTRY_CLASS_PARAMETER, // that of its class
} fg_library_entry;

// The answer so far.
typedef struct {
    fg_chars name; // empty if it cannot be told
    bool is_array;
    fg_library_entry entry; // in the latest frame
} fg_library_type;

typedef enum {
    FG_TYPE_SETTLED, // no frame below has more to say
    FG_TYPE_GO_ON,
} fg_library_verdict;

#endif
