#include "render/xml_encoding.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>

#include "base/hosted/messages.h"
#include "base/text.h"

bool fg_xml_encoding_is_known(const char *name)
{
    for (const char *next = name; *next; next++)
        if (!isalnum((unsigned char)*next) && !fg_text_is_one_of(*next, "._-"))
            return false;
    if (!isalpha((unsigned char)*name))
        return false;
    iconv_t encoder = iconv_open(name, "UTF-8");
    return (intptr_t)encoder != -1 && !iconv_close(encoder);
}

// Stops at a character that the encoding lacks.
static void convert(iconv_t encoder, char **text, size_t *length, fg_output *output)
{
    for (bool is_full = true; is_full;) {
        char buffer[4096], *end = buffer;
        size_t room = sizeof buffer;
        is_full = iconv(encoder, text, length, &end, &room) == (size_t)-1 && errno == E2BIG;
        fg_output_bytes(output, buffer, (size_t)(end - buffer));
    }
}

// Takes a character off the text.
static unsigned take_character(char **text, size_t *length)
{
    unsigned first = (unsigned char)**text;
    unsigned following = (unsigned)(first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    unsigned code = following ? first & 0x3fU >> following : first;
    for (unsigned i = 1; i <= following; i++)
        code = code << 6 | ((unsigned char)(*text)[i] & 0x3f);
    *text += following + 1;
    *length -= following + 1;
    return code;
}

void fg_xml_encoding_write(fg_output *output, fg_chars document, const char *name)
{
    iconv_t encoder = iconv_open(name, "UTF-8");
    convert(encoder, &document.items, &document.count, output);
    while (document.count) {
        fg_chars reference = {0};
        fg_chars_format(&reference, "&#%u;", take_character(&document.items, &document.count));
        convert(encoder, &(char *){reference.items}, &(size_t){reference.count}, output);
        FG_RELEASE(&reference);
        convert(encoder, &document.items, &document.count, output);
    }
    iconv_close(encoder);
}
