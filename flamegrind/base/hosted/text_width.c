#include "config.h"

#include "base/hosted/text_width.h"

#include <locale.h>
#include <wchar.h>

// The text is UTF-8 whatever the user's locale is. What wcwidth does not know takes one column.
static size_t width_of(const char *character, size_t length)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(utf8);
    wchar_t wide = 0;
    int width = mbrtowc(&wide, character, length, &(mbstate_t){0}) <= length ? wcwidth(wide) : -1;
    uselocale(usual);
    return width < 0 ? 1 : (size_t)width;
}

// Returns the columns of the text's first character, and gives its length in bytes.
static size_t measure(const char *text, size_t *length)
{
    *length = 1;
    if ((unsigned char)*text < 0x80)
        return 1;
    while (((unsigned char)text[*length] & 0xc0) == 0x80)
        ++*length;
    return width_of(text, *length);
}

size_t fg_text_width_columns(const char *text)
{
    size_t columns = 0;
    for (size_t length = 0; *text; text += length)
        columns += measure(text, &length);
    return columns;
}

size_t fg_text_width_prefix_length(const char *text, size_t columns)
{
    size_t end = 0;
    for (size_t length = 0; text[end]; end += length) {
        size_t width = measure(text + end, &length);
        if (width > columns)
            break;
        columns -= width;
    }
    return end;
}
