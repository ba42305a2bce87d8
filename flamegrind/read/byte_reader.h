// A file's bytes, decompressed if they are gzipped.
#ifndef FG_READ_BYTE_READER_H
#define FG_READ_BYTE_READER_H

#include "base/hosted/messages.h"

#include <zlib.h>

typedef struct {
    gzFile file;
    int descriptor, flags; // the flags that it came with
    const char *name;
    fg_messages *messages;
    uint64_t length; // of all that has been read
    bool failed;
} fg_byte_reader;

// The descriptor remains the caller's. It blocks until the reader is closed.
void fg_byte_reader_open(fg_byte_reader *reader, int descriptor, const char *name,
                         fg_messages *messages);
void fg_byte_reader_close(fg_byte_reader *reader);

// Returns fewer bytes than asked for only at the end, or after an error, which sets `failed`.
size_t fg_byte_reader_read(fg_byte_reader *reader, void *into, unsigned size);

// Records "FILE: CAUSE" as the error.
void fg_byte_reader_fail(fg_byte_reader *reader, const char *cause);

#endif
