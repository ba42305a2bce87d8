// Turns a function's symbols into the one name that its frames show.
#ifndef FG_TOOL_NAMES_H
#define FG_TOOL_NAMES_H

#include "profile/symbols.h"

enum {
    FG_CLONE = 1 << 0,      // the compiler's variant of the function, perhaps with other arguments
    FG_CLONE_COLD = 1 << 1, // its rarely run blocks
    FG_CLONE_PART = 1 << 2, // all but its beginning
};

// Sets `plain` to a symbol without @VERSION and clone suffixes. Returns what they said.
unsigned fg_names_strip(fg_chars *plain, const char *symbol);

// Whether a reader would sooner expect `name` than `other`, both being stripped aliases.
bool fg_names_is_better(const char *name, const char *other);

// Valid until the next call.
const char *fg_names_demangle(const char *plain);

#endif
