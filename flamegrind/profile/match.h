// Whether what a user typed names a function. Every option that takes a function's name asks here.
#ifndef FG_PROFILE_MATCH_H
#define FG_PROFILE_MATCH_H

#include "profile/symbols.h"

// Whether `pattern` is a whole form of `name`, or a glob for one. The forms are those of
// profile/names.h, and the name without its return type, its parameters or its scopes. So
// `int app::Queue<T>::pop<U>(bool)` is matched by pop, pop<U>, Queue::pop, app::Queue::pop,
// app::Queue<T>::pop<U>(bool) and app::*, and not by Queue, T or po.
//
// A pattern is no glob if every * in it stands where names have one: f(char*), operator*.
bool fg_match_name(const char *pattern, const char *name);

// The same for a function's name and, if it is inlined, for the name it has where it is called.
// A script's function also matches without its class or module.
bool fg_match_function(const char *pattern, const fg_symbols *symbols, fg_function_id function);

// Whether fg_match_name takes `pattern` as a glob.
bool fg_match_is_glob(const char *pattern);

// Tries each form of a function's names, some more than once, until the test holds for one.
// `has_type` says that the form starts with a return type.
typedef bool fg_form_test(void *data, const char *form, bool has_type);
bool fg_match_any_form(const fg_symbols *symbols, fg_function_id id, fg_form_test *test,
                       void *data);

#endif
