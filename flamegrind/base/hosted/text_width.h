// How much room text takes in a monospaced font.
#ifndef FG_BASE_HOSTED_TEXT_WIDTH_H
#define FG_BASE_HOSTED_TEXT_WIDTH_H

#include <stddef.h>

// How many columns UTF-8 text takes.
size_t fg_text_width_columns(const char *text);

// How many leading bytes of UTF-8 text fit in that many columns.
size_t fg_text_width_prefix_length(const char *text, size_t columns);

#endif
