// Comparing, matching and cleaning text, and writing numbers as text.
#ifndef FG_BASE_TEXT_H
#define FG_BASE_TEXT_H

#include "base/array.h"

bool fg_text_equal(const char *a, const char *b);
bool fg_text_starts_with(const char *text, const char *prefix);
bool fg_text_ends_with(const char *text, const char *suffix);

// Whether a character other than NUL is in `set`.
bool fg_text_is_one_of(char character, const char *set);

// How many leading characters are in `set`, and how many come before the first that is.
size_t fg_text_length_of(const char *text, const char *set);
size_t fg_text_length_before(const char *text, const char *set);

// Where `wanted` first or last is, or NULL.
const char *fg_text_find(const char *text, const char *wanted);
const char *fg_text_find_last(const char *text, char wanted);

// The part of a path after its last slash.
const char *fg_text_base_name(const char *path);

// Whether all of `text` matches a pattern in which * is any text and ? is any byte.
bool fg_text_matches_glob(const char *pattern, const char *text);

// Whether a glob matches the whole path, or its end from a slash on.
bool fg_text_matches_path_end(const char *pattern, const char *path);

// How many leading bytes are valid UTF-8 without control characters, bidirectional ones included.
size_t fg_text_printable_length(const char *bytes, size_t length);

// Appends the bytes, with control characters and invalid UTF-8 written as \xNN.
void fg_text_append_printable(fg_chars *out, const char *bytes, size_t length);

// The same, with ; written as : so that the result can be one frame of a folded stack.
void fg_text_append_frame_name(fg_chars *out, const char *bytes, size_t length);

enum { FG_MAX_DECIMALS = 19, FG_NUMBER_SIZE = 32 };

// Writes value / 10^decimals, without trailing zeros, and a NUL. Returns the length.
size_t fg_text_number(char out[FG_NUMBER_SIZE], uint64_t value, unsigned decimals);

// The same with commas between thousands. Returns `out`.
const char *fg_text_grouped_number(char out[FG_NUMBER_SIZE], uint64_t value, unsigned decimals);

#endif
