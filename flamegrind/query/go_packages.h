// Tells Go's standard library and a program's dependencies from its own packages.
#ifndef FG_QUERY_GO_PACKAGES_H
#define FG_QUERY_GO_PACKAGES_H

#include "profile/symbols.h"

// Whether any of the code is Go's.
bool fg_go_packages_are_present(const fg_symbols *symbols);

bool fg_go_packages_is_standard_file(const fg_symbols *symbols, const char *path);

// For a function that has no file, as in a stripped program.
bool fg_go_packages_is_standard_name(const fg_symbols *symbols, const char *name);

// Whether it is a path that -trimpath gives to a dependency: example.com/lib@v1.2.0/lib.go.
bool fg_go_packages_is_trimmed_dependency(const char *path);

#endif
