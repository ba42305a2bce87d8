#include "base/output.h"

fg_output fg_output_open(fg_output_sink *sink, void *target)
{
    return (fg_output){sink, target, fg_host_resize(NULL, FG_OUTPUT_BUFFER_SIZE), 0, 0};
}

static int append_to_chars(void *chars, const char *bytes, size_t length)
{
    fg_chars_append(chars, bytes, length);
    return 0;
}

fg_output fg_output_open_chars(fg_chars *chars)
{
    fg_chars_append(chars, "", 0);
    return fg_output_open(append_to_chars, chars);
}

void fg_output_flush(fg_output *output)
{
    if (output->used && !output->error)
        output->error = output->sink(output->target, output->buffer, output->used);
    output->used = 0;
}

int fg_output_close(fg_output *output)
{
    fg_output_flush(output);
    fg_host_release(output->buffer);
    output->buffer = NULL;
    return output->error;
}

void fg_output_bytes(fg_output *output, const void *bytes, size_t length)
{
    const char *next = bytes;
    while (length) {
        if (output->used == FG_OUTPUT_BUFFER_SIZE)
            fg_output_flush(output);
        size_t part = FG_MIN(length, FG_OUTPUT_BUFFER_SIZE - output->used);
        fg_copy(output->buffer + output->used, next, part);
        output->used += part;
        next += part;
        length -= part;
    }
}

void fg_output_text(fg_output *output, const char *text)
{
    fg_output_bytes(output, text, fg_length(text));
}

void fg_output_number(fg_output *output, uint64_t value)
{
    enum { MOST_DIGITS = 20 };
    if (output->used + MOST_DIGITS > FG_OUTPUT_BUFFER_SIZE)
        fg_output_flush(output);
    size_t digits = 1;
    for (uint64_t power = 10; digits < MOST_DIGITS && value >= power; power *= 10)
        digits++;
    char *start = output->buffer + output->used;
    output->used += digits;
    for (; digits; value /= 10)
        start[--digits] = (char)('0' + value % 10);
}

void fg_output_hex(fg_output *output, uint64_t value, unsigned least_digits)
{
    for (unsigned digit = 16; digit--;)
        if (value >> 4 * digit || digit < least_digits || !digit)
            fg_output_char(output, "0123456789abcdef"[value >> 4 * digit & 15]);
}
