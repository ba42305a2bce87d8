// Splits a demangled name into its scopes, leaving out the return type and the parameters.
#ifndef FG_PROFILE_NAME_PARTS_H
#define FG_PROFILE_NAME_PARTS_H

#include "base/array.h"

typedef struct {
    const char *start, *end;
} fg_span;

// In a::b<T>::c, the second part has the separator "::", the head "b" and the arguments "<T>".
// Rust's <T as Trait> and <impl Trait for T> are heads.
typedef struct {
    fg_span separator, head, arguments;
} fg_name_part;

typedef FG_ARRAY(fg_name_part) fg_name_parts;

// Leaves `parts` empty if the name is not a function's, or is not well formed.
void fg_name_parts_split(fg_name_parts *parts, const char *name);

// Some profilers leave Rust's escapes in a name: $LT$ for <, .. for :: and so on. Returns the name
// without them, which is `name` itself or is kept in `buffer`.
const char *fg_name_parts_unescape(const char *name, fg_chars *buffer);

// The type that a head such as <T as Trait> or <impl Trait for T> belongs to.
fg_span fg_name_parts_self_type(fg_span head);

// The end of the brackets that open at `text`, or NULL if they never close.
const char *fg_name_parts_skip_brackets(const char *text);

// Whether a character can be in an identifier.
bool fg_name_parts_is_word(char character);

static inline size_t fg_span_length(fg_span span)
{
    return (size_t)(span.end - span.start);
}

bool fg_span_starts_with(fg_span span, const char *prefix);
bool fg_span_equals(fg_span span, const char *text);

#endif
