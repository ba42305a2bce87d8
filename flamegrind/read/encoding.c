#include "read/encoding.h"

#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00 };

static uint32_t unit_at(fg_encoding encoding, const char *bytes)
{
    uint32_t unit = 0;
    for (unsigned i = 0; i < encoding.unit_size; i++)
        unit =
            unit << 8 | (unsigned char)bytes[encoding.big_endian ? i : encoding.unit_size - 1 - i];
    return unit;
}

static bool is_mostly_ascii(fg_encoding encoding, const char *bytes, size_t length)
{
    enum { SAMPLE = 256 };
    size_t units = FG_MIN(length / encoding.unit_size, (size_t)SAMPLE), ascii = 0;
    for (size_t i = 0; i < units; i++) {
        uint32_t unit = unit_at(encoding, bytes + i * encoding.unit_size);
        ascii += unit && unit < 0x80;
    }
    return ascii > units / 2;
}

fg_encoding fg_encoding_detect(const char *bytes, size_t length)
{
    static const fg_encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < FG_COUNT_OF(wide); i++)
        if (length >= wide[i].unit_size && unit_at(wide[i], bytes) == BYTE_ORDER_MARK)
            return wide[i];
    for (size_t i = 0; i < FG_COUNT_OF(wide); i++)
        if (is_mostly_ascii(wide[i], bytes, length))
            return wide[i];
    return (fg_encoding){1, false};
}

static void append_character(fg_chars *out, uint32_t code)
{
    if (code < 0x80 || code > 0x10ffff) {
        FG_PUSH(out, (char)(code < 0x80 ? code : 0xff));
        return;
    }
    unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    FG_PUSH(out, (char)(0xff80U >> following | code >> 6 * following));
    while (following--)
        FG_PUSH(out, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
    return (unit & ~0x3ffU) == kind;
}

void fg_encoding_decode(fg_encoding encoding, fg_chars *encoded, bool is_last, fg_chars *out)
{
    size_t size = encoding.unit_size;
    const char *next = encoded->items, *end = next + encoded->count;
    for (; (size_t)(end - next) >= (is_last ? size : 2 * size); next += size) {
        uint32_t code = unit_at(encoding, next);
        uint32_t second = (size_t)(end - next) >= 2 * size ? unit_at(encoding, next + size) : 0;
        if (is_surrogate(code, HIGH_SURROGATE) && is_surrogate(second, LOW_SURROGATE)) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (second - LOW_SURROGATE);
            next += size;
        }
        append_character(out, code);
    }
    encoded->count = is_last ? 0 : (size_t)(end - next);
    fg_chars_append(out, next, is_last ? (size_t)(end - next) : 0);
    memmove(encoded->items, next, encoded->count);
}

fg_string fg_encoding_skip_marks(fg_string text)
{
    static const char mark[] = "\xef\xbb\xbf";
    enum { MARK_LENGTH = sizeof mark - 1 };
    while (text.length >= MARK_LENGTH && !memcmp(text.text, mark, MARK_LENGTH))
        text = (fg_string){text.text + MARK_LENGTH, text.length - MARK_LENGTH};
    return text;
}
