// The types that the C++ library allocates.
//
// A compiler or linker may keep one of several functions that have the same code. From there
// inwards, a stack has the names of the copy that was kept:
//
//     vector<int>::push_back
//     vector<int>::_M_realloc_insert
//     _Vector_base<float>::_M_allocate     also serves vector<int>
//     allocator<float>::allocate
//
// So the type comes from the outermost frame that is about the same block. That ends at the
// container's constructor or assignment, whose caller may be a container that holds this one. The
// frames of such a holder can only confirm the type, or show that it is wrong.
#ifndef FG_SYMBOLIZE_CPP_TYPES_H
#define FG_SYMBOLIZE_CPP_TYPES_H

#include "symbolize/library_types.h"

typedef enum {
    FG_CPP_START,
    FG_CPP_ALLOCATOR,
    FG_CPP_GUARD, // the function through which shared_ptr allocates
    FG_CPP_STRING,
    FG_CPP_CONTAINER,
    FG_CPP_OUTSIDE, // past the container's constructor or assignment
} fg_cpp_stage;

// All zeros before the first frame.
typedef struct {
    fg_cpp_stage stage;
    int family;         // of the container
    const char *format; // makes the element's name from that of the container's values
    fg_chars element;   // what the allocator is taken to be for
    fg_chars container; // the class whose constructor or assignment has been passed
    fg_chars name, argument, candidate; // room to work on one frame
} fg_cpp_search;

bool fg_cpp_types_is_library(const char *name);

// Takes a frame of the library.
fg_library_verdict fg_cpp_types_step(fg_cpp_search *search, fg_library_frame frame,
                                     fg_library_type *answer);

void fg_cpp_types_release(fg_cpp_search *search);

#endif
