#include "config.h"

#include "read/byte_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

enum { BUFFER_SIZE = 64 * 1024 };

// Profiles and folded text shrink up to about 100 times, and deflate can reach 1,000 times.
enum { UNCHECKED_GIB = 1, HIGHEST_RATIO = 500, LARGEST_GIB = 64, GIB_BITS = 30 };

void fg_byte_reader_fail(fg_byte_reader *reader, const char *cause)
{
    fg_messages_fail(reader->messages, "%s: %s", reader->name, cause);
    reader->failed = true;
}

void fg_byte_reader_open(fg_byte_reader *reader, int descriptor, const char *name,
                         fg_messages *messages)
{
    *reader = (fg_byte_reader){.descriptor = descriptor, .name = name, .messages = messages};
    reader->flags = fcntl(descriptor, F_GETFL);
    fcntl(descriptor, F_SETFL, reader->flags & ~O_NONBLOCK); // gzread takes EAGAIN for an error
    reader->file = gzdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "rb");
    if (reader->file)
        gzbuffer(reader->file, BUFFER_SIZE);
    else
        fg_byte_reader_fail(reader, strerror(errno));
}

void fg_byte_reader_close(fg_byte_reader *reader)
{
    gzclose(reader->file);
    fcntl(reader->descriptor, F_SETFL, reader->flags);
}

// A pipe does not tell how much has come through it, so only the first limit holds there.
static void check_growth(fg_byte_reader *reader)
{
    uint64_t gib = reader->length >> GIB_BITS;
    if (gib < UNCHECKED_GIB || gzdirect(reader->file))
        return;
    z_off_t compressed = gzoffset(reader->file);
    if (gib < LARGEST_GIB &&
        (compressed < 0 || reader->length / HIGHEST_RATIO <= (uint64_t)compressed))
        return;
    fg_messages_fail(reader->messages,
                     "%s: too large when decompressed: the limit is %d GiB, and past %d GiB, %d"
                     " times the compressed size; to read it anyway, pipe it through zcat",
                     reader->name, LARGEST_GIB, UNCHECKED_GIB, HIGHEST_RATIO);
    reader->failed = true;
}

size_t fg_byte_reader_read(fg_byte_reader *reader, void *into, unsigned size)
{
    if (reader->failed)
        return 0;
    int length = gzread(reader->file, into, size), error = Z_OK;
    gzerror(reader->file, &error);
    if (error == Z_OK) {
        reader->length += (unsigned)length;
        check_growth(reader);
        return (size_t)length;
    }
    if (error == Z_MEM_ERROR)
        fg_host_out_of_memory();
    fg_byte_reader_fail(reader, error == Z_ERRNO       ? strerror(errno)
                                : error == Z_BUF_ERROR ? "the gzip data is cut short"
                                                       : "the gzip data is damaged");
    return 0;
}
