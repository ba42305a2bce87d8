#include "read/encoding.h"

#include <errno.h>
#include <string.h>

const char *fg_encoding_declared(fg_string start)
{
    static const struct {
        const char *mark, *name;
        size_t length;
    } marks[] = {{"\xff\xfe\0\0", "UTF-32LE", 4},
                 {"\0\0\xfe\xff", "UTF-32BE", 4},
                 {"\xff\xfe", "UTF-16LE", 2},
                 {"\xfe\xff", "UTF-16BE", 2}};
    for (size_t i = 0; i < FG_COUNT_OF(marks); i++)
        if (start.length >= marks[i].length && !memcmp(start.text, marks[i].mark, marks[i].length))
            return marks[i].name;
    return NULL;
}

bool fg_encoding_decode(iconv_t decoder, fg_chars *encoded, fg_chars *out)
{
    size_t room = 2 * encoded->count; // two bytes give at most three
    FG_RESERVE(out, out->count + room + 1);
    char *from = encoded->items, *to = out->items + out->count;
    bool is_valid =
        iconv(decoder, &from, &encoded->count, &to, &room) != (size_t)-1 || errno == EINVAL;
    *to = '\0';
    out->count = (size_t)(to - out->items);
    memmove(encoded->items, from, encoded->count);
    return is_valid;
}

fg_string fg_encoding_skip_marks(fg_string text)
{
    static const char mark[] = "\xef\xbb\xbf";
    enum { MARK_LENGTH = sizeof mark - 1 };
    while (text.length >= MARK_LENGTH && !memcmp(text.text, mark, MARK_LENGTH))
        text = (fg_string){text.text + MARK_LENGTH, text.length - MARK_LENGTH};
    return text;
}
