#include "base/strings.h"

#include "base/hash.h"

enum { CHUNK_SIZE = 64 * 1024 };

static const char *store(fg_strings *strings, const char *bytes, size_t length)
{
    if (length >= strings->spare_size) {
        strings->spare_size = FG_MAX(length + 1, (size_t)CHUNK_SIZE);
        strings->spare = fg_host_resize(NULL, strings->spare_size);
        FG_PUSH(&strings->chunks, strings->spare);
    }
    char *text = strings->spare;
    fg_copy(text, bytes, length);
    text[length] = '\0';
    strings->spare += length + 1;
    strings->spare_size -= length + 1;
    return text;
}

static fg_string_id find(const fg_strings *strings, fg_index_probe probe, const char *bytes,
                         size_t length)
{
    for (fg_string_id id; (id = fg_index_next(&strings->index, &probe));) {
        fg_string known = fg_strings_get(strings, id);
        if (known.length == length && !fg_compare(known.text, bytes, length))
            return id;
    }
    return 0;
}

bool fg_strings_has(const fg_strings *strings, const char *text)
{
    size_t length = fg_length(text);
    return !length || find(strings, fg_index_start(fg_hash_bytes(text, length)), text, length);
}

fg_string_id fg_strings_intern(fg_strings *strings, const char *bytes, size_t length)
{
    if (!length)
        return 0;
    fg_index_probe probe = fg_index_start(fg_hash_bytes(bytes, length));
    fg_string_id known = find(strings, probe, bytes, length);
    if (known)
        return known;
    FG_PUSH(&strings->rows, (fg_string){store(strings, bytes, length), length});
    fg_index_add(&strings->index, probe.hash, (fg_string_id)strings->rows.count);
    return (fg_string_id)strings->rows.count;
}

fg_string_id fg_strings_intern_text(fg_strings *strings, const char *text)
{
    return fg_strings_intern(strings, text, fg_length(text));
}

void fg_strings_release(fg_strings *strings)
{
    for (size_t i = 0; i < strings->chunks.count; i++)
        fg_host_release(strings->chunks.items[i]);
    FG_RELEASE(&strings->chunks);
    FG_RELEASE(&strings->rows);
    fg_index_release(&strings->index);
    *strings = (fg_strings){0};
}
