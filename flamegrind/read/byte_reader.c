#include "config.h"

#include "read/byte_reader.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

// Profiles and folded text shrink up to about 100 times, and deflate can reach 1,000 times.
enum { UNCHECKED_GIB = 1, HIGHEST_RATIO = 500, LARGEST_GIB = 64, GIB_BITS = 30 };

static void fail(fg_byte_reader *reader, const char *cause)
{
    fg_messages_fail(reader->messages, "%s: %s", reader->name, cause);
    reader->failed = true;
}

static size_t read_fully(fg_byte_reader *reader, unsigned char *into, size_t size)
{
    size_t done = 0;
    while (done < size && !reader->failed && reader->descriptor >= 0) {
        ssize_t length = read(reader->descriptor, into + done, size - done);
        if (length > 0)
            done += (size_t)length;
        else if (!length)
            reader->descriptor = -1; // a terminal would wait for more
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = reader->descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            fail(reader, strerror(errno));
    }
    reader->bytes_in += done;
    return done;
}

static bool has_input(fg_byte_reader *reader)
{
    if (!reader->stream.avail_in) {
        reader->stream.next_in = reader->buffer;
        reader->stream.avail_in = (uInt)read_fully(reader, reader->buffer, BUFFER_SIZE);
    }
    return reader->stream.avail_in;
}

void fg_byte_reader_open(fg_byte_reader *reader, int descriptor, const char *name,
                         fg_messages *messages)
{
    *reader = (fg_byte_reader){.descriptor = descriptor, .name = name, .messages = messages};
    reader->buffer = fg_host_resize(NULL, BUFFER_SIZE);
    reader->is_gzip =
        has_input(reader) && reader->stream.avail_in >= 2 && !memcmp(reader->buffer, "\x1f\x8b", 2);
    if (reader->is_gzip && inflateInit2(&reader->stream, GZIP_WINDOW_BITS) != Z_OK)
        fg_host_out_of_memory();
}

void fg_byte_reader_close(fg_byte_reader *reader)
{
    if (reader->is_gzip)
        inflateEnd(&reader->stream);
    fg_host_release(reader->buffer);
}

static void check_growth(fg_byte_reader *reader)
{
    uint64_t gib = reader->bytes_out >> GIB_BITS;
    if (gib < LARGEST_GIB &&
        (gib < UNCHECKED_GIB || reader->bytes_out / HIGHEST_RATIO <= reader->bytes_in))
        return;
    fg_messages_fail(reader->messages,
                     "%s: too large when decompressed: the limit is %d GiB, and past %d GiB, %d"
                     " times the compressed size; to read it anyway, pipe it through zcat",
                     reader->name, LARGEST_GIB, UNCHECKED_GIB, HIGHEST_RATIO);
    reader->failed = true;
}

// A gzip file is any number of members, perhaps padded with zeros.
static size_t decompress(fg_byte_reader *reader, unsigned char *into, size_t size)
{
    z_stream *stream = &reader->stream;
    stream->next_out = into;
    stream->avail_out = (uInt)size;
    while (stream->avail_out && !reader->failed) {
        if (!has_input(reader)) {
            if (reader->within_member)
                fail(reader, "the gzip data is cut short");
            break;
        }
        if (!reader->within_member && !*stream->next_in) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        int result = inflate(stream, Z_NO_FLUSH);
        reader->within_member = result != Z_STREAM_END;
        if (result == Z_STREAM_END)
            inflateReset(stream);
        else if (result != Z_OK)
            fail(reader, "the gzip data is damaged");
    }
    reader->bytes_out += size - stream->avail_out;
    check_growth(reader);
    return size - stream->avail_out;
}

size_t fg_byte_reader_read(fg_byte_reader *reader, void *into, size_t size)
{
    if (reader->is_gzip)
        return decompress(reader, into, size);
    size_t buffered = FG_MIN(size, reader->stream.avail_in);
    fg_copy(into, reader->stream.next_in, buffered);
    reader->stream.next_in += buffered;
    reader->stream.avail_in -= (uInt)buffered;
    return buffered + read_fully(reader, (unsigned char *)into + buffered, size - buffered);
}
