// Turns a function's symbols into the one name that its frames show.
#ifndef FG_PROFILE_ALIASES_H
#define FG_PROFILE_ALIASES_H

#include "profile/symbols.h"

enum {
    FG_CLONE = 1 << 0,      // the compiler's variant of the function, perhaps with other arguments
    FG_CLONE_COLD = 1 << 1, // its rarely run blocks
    FG_CLONE_PART = 1 << 2, // all but its beginning
};

// Whether a defined symbol of that ELF type can be the start of a function.
bool fg_aliases_starts_function(const char *symbol, unsigned type);

// Sets `plain` to a symbol without @VERSION and clone suffixes. Returns what they said.
unsigned fg_aliases_strip(fg_chars *plain, const char *symbol);

// Whether a reader would sooner expect `name` than `other`, both being stripped aliases.
bool fg_aliases_is_better(const char *name, const char *other);

#endif
