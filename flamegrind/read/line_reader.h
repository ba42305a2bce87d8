// A file's lines as UTF-8, gzipped or not. Any of LF, CRLF and CR ends a line.
#ifndef FG_READ_LINE_READER_H
#define FG_READ_LINE_READER_H

#include "base/strings.h"
#include "read/byte_reader.h"
#include "read/encoding.h"

typedef struct {
    fg_byte_reader bytes;
    const char *encoding; // NULL for UTF-8, which has no decoder
    iconv_t decoder;
    fg_chars encoded;
    fg_chars text;
    size_t start;         // of the next line in `text`
    size_t next_feed;     // no LF lies between `start` and here
    size_t next_return;   // nor any CR before here
    uint64_t number;      // of the last line returned, from 1
    bool is_after_return; // the last line ended in a CR, which an LF may belong to
    bool has_ending;      // the last line had one
    bool is_drained;
} fg_line_reader;

// The descriptor remains the caller's. The reader must not move.
void fg_line_reader_open(fg_line_reader *reader, int descriptor, const char *name,
                         fg_messages *messages);
void fg_line_reader_close(fg_line_reader *reader);

// Before the first line is read: the file's beginning, up to a few hundred kilobytes.
fg_string fg_line_reader_peek(const fg_line_reader *reader);

// The next line that is not empty, without its ending. It is NUL-terminated
// and lasts until the next call. Returns false at the end and after an error.
bool fg_line_reader_next(fg_line_reader *reader, fg_string *line);

// Records "FILE: line N: ..." as the error, which ends the reading. Returns false.
bool fg_line_reader_fail(fg_line_reader *reader, const char *format, ...) FG_PRINTF(2);

static inline bool fg_line_reader_failed(const fg_line_reader *reader)
{
    return reader->bytes.failed;
}

#endif
