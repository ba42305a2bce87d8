#include "base/hosted/text_width.h"

// East Asian scripts and emoji start at U+3000, near enough, and take two columns.
static size_t columns_of(char first_byte)
{
    unsigned char byte = (unsigned char)first_byte;
    return (byte & 0xc0) == 0x80 ? 0 : byte >= 0xe3 ? 2 : 1;
}

size_t fg_text_width_columns(const char *text)
{
    size_t columns = 0;
    for (; *text; text++)
        columns += columns_of(*text);
    return columns;
}

size_t fg_text_width_prefix_length(const char *text, size_t columns)
{
    size_t length = 0;
    for (; text[length] && columns_of(text[length]) <= columns; length++)
        columns -= columns_of(text[length]);
    return length;
}
