#include "render/pack.h"

#include <zlib.h>

enum { LARGEST_PLAIN = 512 * 1024, FAST_LEVEL = 3 };

static void append_base64(fg_chars *out, const unsigned char *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < length; at += 3) {
        size_t count = FG_MIN(length - at, (size_t)3);
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        fg_chars_append(out, group, sizeof group);
    }
}

void fg_pack(fg_chars *json)
{
    if (json->count <= LARGEST_PLAIN)
        return;
    uLongf size = compressBound(json->count);
    unsigned char *stream = fg_host_resize(NULL, size);
    if (compress2(stream, &size, (const Bytef *)json->items, json->count, FAST_LEVEL) != Z_OK)
        fg_host_out_of_memory();
    json->count = 0;
    fg_chars_append_text(json, "\"");
    append_base64(json, stream, size);
    fg_chars_append_text(json, "\"");
    fg_host_release(stream);
}
