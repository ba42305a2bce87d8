// Which native functions only serve to run scripts.
#ifndef FG_PROFILE_INTERPRETERS_H
#define FG_PROFILE_INTERPRETERS_H

#include "profile/symbols.h"

// Whether an object is an interpreter and nothing else. One that is linked into a program is not.
bool fg_interpreters_is_object(const char *path);

// Whether one of the objects is Java, Node or Erlang, whose generated code has no costs by line.
bool fg_interpreters_has_jit(const fg_symbols *symbols);

bool fg_interpreters_has_scripts(const fg_symbols *symbols);

// Whether a function is an interpreter's own. Its allocators are not, nor are the few functions
// that stand for starting, running and ending.
bool fg_interpreters_is_plumbing(const fg_symbols *symbols, fg_function_id function);

#endif
