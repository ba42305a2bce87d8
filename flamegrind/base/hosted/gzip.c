#include "config.h"

#include "base/hosted/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct {
    z_stream stream;
    fg_output *destination;
} compressor;

static void compress_input(compressor *state, int flush)
{
    unsigned char buffer[16 * 1024];
    do {
        state->stream.next_out = buffer;
        state->stream.avail_out = sizeof buffer;
        deflate(&state->stream, flush);
        fg_output_bytes(state->destination, buffer, sizeof buffer - state->stream.avail_out);
    } while (!state->stream.avail_out);
}

static int compress_bytes(void *target, const char *bytes, size_t length)
{
    compressor *state = target;
    state->stream.next_in = (const Bytef *)bytes;
    state->stream.avail_in = (uInt)length;
    compress_input(state, Z_NO_FLUSH);
    return state->destination->error;
}

fg_output fg_gzip_open(fg_output *destination)
{
    enum { LEVEL = 4, GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    compressor *state = fg_host_allocate(sizeof *state);
    state->destination = destination;
    if (deflateInit2(&state->stream, LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fg_host_out_of_memory();
    return fg_output_open(compress_bytes, state);
}

void fg_gzip_close(fg_output *output)
{
    compressor *state = output->target;
    fg_output_close(output);
    compress_input(state, Z_FINISH);
    deflateEnd(&state->stream);
    fg_host_release(state);
}
