#include "base/text.h"

bool fg_text_equal(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

bool fg_text_starts_with(const char *text, const char *prefix)
{
    for (; *prefix && *prefix == *text; prefix++)
        text++;
    return !*prefix;
}

bool fg_text_ends_with(const char *text, const char *suffix)
{
    size_t length = fg_length(text), suffix_length = fg_length(suffix);
    return length >= suffix_length && fg_text_equal(text + length - suffix_length, suffix);
}

bool fg_text_is_one_of(char character, const char *set)
{
    while (*set && *set != character)
        set++;
    return *set;
}

size_t fg_text_length_of(const char *text, const char *set)
{
    size_t length = 0;
    while (fg_text_is_one_of(text[length], set))
        length++;
    return length;
}

size_t fg_text_length_before(const char *text, const char *set)
{
    size_t length = 0;
    while (text[length] && !fg_text_is_one_of(text[length], set))
        length++;
    return length;
}

const char *fg_text_find(const char *text, const char *wanted)
{
    for (; *text; text++)
        if (*text == *wanted && fg_text_starts_with(text, wanted))
            return text;
    return NULL;
}

const char *fg_text_find_last(const char *text, char wanted)
{
    const char *found = NULL;
    for (; *text; text++)
        if (*text == wanted)
            found = text;
    return found;
}

const char *fg_text_base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

bool fg_text_matches_glob(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

bool fg_text_matches_path_end(const char *pattern, const char *path)
{
    for (const char *tail = path; *tail; tail++)
        if ((tail == path || *tail == '/' || tail[-1] == '/') &&
            fg_text_matches_glob(pattern, tail))
            return true;
    return false;
}

// These reorder the text around them, so that it reads as something else.
static bool is_bidirectional_control(uint32_t code)
{
    return code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

// The size of the multi-byte character at `bytes`, or 0 if it is invalid or a control character.
static size_t wide_character_size(const unsigned char *bytes, size_t length)
{
    static const uint32_t lowest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (size > length)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    bool barred_from_xml = code == 0xfffe || code == 0xffff;
    bool is_valid = code >= lowest[size] && code <= 0x10ffff && !surrogate && !barred_from_xml;
    return is_valid && !is_bidirectional_control(code) ? size : 0;
}

size_t fg_text_printable_length(const char *bytes, size_t length)
{
    const unsigned char *text = (const unsigned char *)bytes;
    size_t done = 0;
    while (done < length) {
        bool ascii = text[done] >= ' ' && text[done] <= '~';
        size_t size = ascii ? 1 : wide_character_size(text + done, length - done);
        if (!size)
            break;
        done += size;
    }
    return done;
}

void fg_text_append_printable(fg_chars *out, const char *bytes, size_t length)
{
    static const char digits[] = "0123456789abcdef";
    for (;;) {
        size_t clean = fg_text_printable_length(bytes, length);
        fg_chars_append(out, bytes, clean);
        if (clean == length)
            return;
        unsigned char byte = (unsigned char)bytes[clean];
        fg_chars_append(out, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
        bytes += clean + 1;
        length -= clean + 1;
    }
}

void fg_text_append_frame_name(fg_chars *out, const char *bytes, size_t length)
{
    size_t start = out->count;
    fg_text_append_printable(out, bytes, length);
    for (size_t i = start; i < out->count; i++)
        if (out->items[i] == ';')
            out->items[i] = ':';
}

static size_t write_number(char *out, uint64_t value, unsigned decimals, bool grouped)
{
    char reversed[FG_NUMBER_SIZE];
    size_t length = 0;
    for (; decimals && value % 10 == 0; decimals--)
        value /= 10;
    for (unsigned i = 0; i < decimals; i++, value /= 10)
        reversed[length++] = (char)('0' + value % 10);
    if (decimals)
        reversed[length++] = '.';
    for (unsigned digits = 0; value || !digits; digits++, value /= 10) {
        if (grouped && digits && digits % 3 == 0)
            reversed[length++] = ',';
        reversed[length++] = (char)('0' + value % 10);
    }
    for (size_t i = 0; i < length; i++)
        out[i] = reversed[length - 1 - i];
    out[length] = '\0';
    return length;
}

size_t fg_text_number(char out[FG_NUMBER_SIZE], uint64_t value, unsigned decimals)
{
    return write_number(out, value, decimals, false);
}

const char *fg_text_grouped_number(char out[FG_NUMBER_SIZE], uint64_t value, unsigned decimals)
{
    write_number(out, value, decimals, true);
    return out;
}
