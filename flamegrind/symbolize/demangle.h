// Turns the symbols of C++, Rust and D into names.
#ifndef FG_SYMBOLIZE_DEMANGLE_H
#define FG_SYMBOLIZE_DEMANGLE_H

#include "base/array.h"

// Appends the name and returns true, unless the symbol is not mangled. Without parameters there is
// no return type either.
bool fg_demangle_append(fg_chars *out, const char *symbol, bool with_parameters);

#endif
