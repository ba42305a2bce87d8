// A file's bytes, decompressed if they are gzipped.
#ifndef FG_READ_BYTE_READER_H
#define FG_READ_BYTE_READER_H

#include "base/hosted/messages.h"

#include <zlib.h>

typedef struct {
    int descriptor;
    const char *name;
    fg_messages *messages;
    z_stream stream; // next_in and avail_in also serve a file that is not compressed
    unsigned char *buffer;
    uint64_t bytes_in, bytes_out;
    bool is_gzip, within_member, failed;
} fg_byte_reader;

// The descriptor remains the caller's. The reader must not move.
void fg_byte_reader_open(fg_byte_reader *reader, int descriptor, const char *name,
                         fg_messages *messages);
void fg_byte_reader_close(fg_byte_reader *reader);

// Returns fewer bytes than asked for only at the end, or after an error, which sets `failed`.
size_t fg_byte_reader_read(fg_byte_reader *reader, void *into, size_t size);

#endif
