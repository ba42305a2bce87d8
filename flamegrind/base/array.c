#include "base/array.h"

void *fg_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed > SIZE_MAX / 2 / item_size)
        fg_host_out_of_memory();
    *capacity = FG_MAX(needed, FG_MAX(*capacity * 2, 4));
    return fg_host_resize(items, *capacity * item_size);
}

void *fg_array_resize(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > *capacity)
        items = fg_array_grow(items, capacity, wanted, item_size);
    if (wanted > *count)
        fg_fill((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return items;
}

void fg_chars_append(fg_chars *chars, const char *bytes, size_t length)
{
    if (!chars->items || chars->count + length >= chars->capacity)
        chars->items = fg_array_grow(chars->items, &chars->capacity, chars->count + length + 1, 1);
    if (length)
        fg_copy(chars->items + chars->count, bytes, length);
    chars->count += length;
    chars->items[chars->count] = '\0';
}

void fg_chars_append_text(fg_chars *chars, const char *text)
{
    fg_chars_append(chars, text, fg_length(text));
}

void fg_chars_append_texts(fg_chars *chars, const char *const *texts)
{
    for (; *texts; texts++)
        fg_chars_append_text(chars, *texts);
}
