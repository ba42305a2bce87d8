// Buffered output that remembers its first error, so a writer checks once, at the end.
#ifndef FG_BASE_OUTPUT_H
#define FG_BASE_OUTPUT_H

#include "base/array.h"

// Takes all the bytes and returns 0, or returns an errno value.
typedef int fg_output_sink(void *target, const char *bytes, size_t length);

typedef struct {
    fg_output_sink *sink;
    void *target;
    char *buffer;
    size_t used;
    int error; // after one, the sink is not called again
} fg_output;

enum { FG_OUTPUT_BUFFER_SIZE = 256 * 1024 };

fg_output fg_output_open(fg_output_sink *sink, void *target);
fg_output fg_output_open_chars(fg_chars *chars);
void fg_output_flush(fg_output *output);

// Flushes and frees the buffer. Returns 0 or the first error.
int fg_output_close(fg_output *output);

void fg_output_bytes(fg_output *output, const void *bytes, size_t length);
void fg_output_text(fg_output *output, const char *text);
void fg_output_number(fg_output *output, uint64_t value);
void fg_output_hex(fg_output *output, uint64_t value, unsigned least_digits);

static inline void fg_output_char(fg_output *output, char character)
{
    if (output->used == FG_OUTPUT_BUFFER_SIZE)
        fg_output_flush(output);
    output->buffer[output->used++] = character;
}

#endif
