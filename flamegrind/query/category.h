// Whose code a function is: the user's, a library's, the allocator's and so on.
#ifndef FG_QUERY_CATEGORY_H
#define FG_QUERY_CATEGORY_H

#include "base/hosted/messages.h"
#include "profile/symbols.h"

typedef enum {
    FG_CATEGORY_USER,
    FG_CATEGORY_STANDARD,  // of the language
    FG_CATEGORY_LIBC,      // with the dynamic linker and the compiler's runtime
    FG_CATEGORY_LIBRARY,   // any other that is installed on the system, or a dependency
    FG_CATEGORY_ALLOCATOR, // entry points and internals
    FG_CATEGORY_UNNAMED,
    FG_CATEGORY_SYNTHETIC, // also threads and labels
    FG_CATEGORY_KERNEL,
    FG_CATEGORY_JITTED,
    FG_CATEGORY_SCRIPT, // only in pictures, where the user's script has a colour of its own
    FG_CATEGORY_COUNT
} fg_category;

typedef struct {
    const char *name;  // one word, for other programs: "user"
    const char *title; // for people: "Your code"
} fg_category_spelling;

extern const fg_category_spelling fg_category_spellings[FG_CATEGORY_COUNT];

// Decided by the function's kind, its object and its source file, and only where those say nothing
// by its name. Ask once for each function, not for each context.
fg_category fg_category_of(const fg_symbols *symbols, fg_function_id id);

// A new array of every function's category, by id. Unlike fg_category_of, it knows whether there is
// C++ or Rust in a folded file, where an inlined `push_back` is then the standard library's.
fg_category *fg_category_of_all(const fg_symbols *symbols);

// FG_CATEGORY_USER, unless the path shows that it belongs to a library.
fg_category fg_category_of_file(const fg_symbols *symbols, fg_file_id file);
fg_category fg_category_of_object(const fg_symbols *symbols, fg_object_id object);

// From now on, what these globs of --own match is the user's. It warns of one that matches nothing.
void fg_category_claim(fg_symbols *symbols, const char *const *globs, size_t count,
                       fg_messages *messages);

// Whether one of them matches the path or a folder on it.
bool fg_category_is_claimed(const fg_symbols *symbols, const char *path);

#endif
