// The names of types as text: their template arguments, and their usual spelling.
#ifndef FG_SYMBOLIZE_TYPE_NAMES_H
#define FG_SYMBOLIZE_TYPE_NAMES_H

#include "base/array.h"

// Whether `text`, which may be NULL, starts with any of the others.
#define FG_STARTS_WITH_ANY(text, ...)                                                              \
    fg_type_names_starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})
bool fg_type_names_starts_with_any(const char *text, const char *const *starts);

// The comma, bracket or NUL after the template argument that starts at `text`.
const char *fg_type_names_end_of_argument(const char *text);

// Appends a name as people write it, without the arguments that they leave out.
void fg_type_names_append(fg_chars *out, const char *name);

// Sets `out` to the format, with that name in place of its %s if it has one.
void fg_type_names_format(fg_chars *out, const char *format, const char *name);

#endif
