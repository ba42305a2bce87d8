// Whose code a function is: the user's, a library's, the allocator's and so on.
#ifndef FG_QUERY_CATEGORY_H
#define FG_QUERY_CATEGORY_H

#include "profile/symbols.h"

typedef enum {
    FG_CATEGORY_USER,
    FG_CATEGORY_STANDARD,  // of C++, Rust or Java
    FG_CATEGORY_LIBC,      // with the dynamic linker and the compiler's runtime
    FG_CATEGORY_LIBRARY,   // any other that is installed on the system, or a dependency
    FG_CATEGORY_ALLOCATOR, // entry points and internals
    FG_CATEGORY_UNNAMED,
    FG_CATEGORY_SYNTHETIC, // also threads and labels
    FG_CATEGORY_KERNEL,
    FG_CATEGORY_JITTED,
    FG_CATEGORY_COUNT
} fg_category;

typedef struct {
    const char *name;  // one word, for other programs: "user"
    const char *label; // for people: "Your code"
} fg_category_spelling;

extern const fg_category_spelling fg_category_spellings[FG_CATEGORY_COUNT];

// Decided by the function's kind, object, file and name, as far as they are known. It parses the
// name, so ask once for each function, not for each context.
fg_category fg_category_of(const fg_symbols *symbols, fg_function_id id);

// A new array of every function's category, by id. Unlike fg_category_of, it knows whether there is
// C++ or Rust in a folded file, where an inlined `push_back` is then the standard library's.
fg_category *fg_category_of_all(const fg_symbols *symbols);

// FG_CATEGORY_USER, unless the source file's path shows that it belongs to a library.
fg_category fg_category_of_path(const char *path);

// The same for the path of an executable or a shared library.
fg_category fg_category_of_object(const char *path);

#endif
