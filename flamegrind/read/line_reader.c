#include "config.h"

#include "read/line_reader.h"

#include <inttypes.h>
#include <string.h>

enum { CHUNK_SIZE = 256 * 1024, LONGEST_LINE_MIB = 64 };

static void read_chunk(fg_line_reader *reader, fg_chars *into)
{
    FG_RESERVE(into, into->count + CHUNK_SIZE + 1);
    size_t length = fg_byte_reader_read(&reader->bytes, into->items + into->count, CHUNK_SIZE);
    into->count += length;
    into->items[into->count] = '\0';
    reader->is_drained = length < CHUNK_SIZE;
}

static void decode(fg_line_reader *reader)
{
    if (fg_encoding_decode(reader->decoder, &reader->encoded, &reader->text) &&
        !(reader->is_drained && reader->encoded.count))
        return;
    fg_messages_fail(reader->bytes.messages,
                     "%s: it starts with the byte-order mark of %s, but is not valid %s at byte"
                     " %" PRIu64,
                     reader->bytes.name, reader->encoding, reader->encoding,
                     reader->bytes.length - reader->encoded.count);
    reader->bytes.failed = true;
}

static void start_decoding(fg_line_reader *reader, const char *encoding)
{
    reader->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)reader->decoder == -1) {
        fg_byte_reader_fail(&reader->bytes, "this system's iconv cannot read its encoding");
        return;
    }
    reader->encoding = encoding;
    reader->encoded = reader->text;
    reader->text = (fg_chars){0};
    decode(reader);
}

void fg_line_reader_open(fg_line_reader *reader, int descriptor, const char *name,
                         fg_messages *messages)
{
    *reader = (fg_line_reader){0};
    fg_byte_reader_open(&reader->bytes, descriptor, name, messages);
    read_chunk(reader, &reader->text);
    const char *encoding = fg_encoding_declared(fg_line_reader_peek(reader));
    if (encoding)
        start_decoding(reader, encoding);
    reader->start = reader->text.count - fg_encoding_skip_marks(fg_line_reader_peek(reader)).length;
}

void fg_line_reader_close(fg_line_reader *reader)
{
    fg_byte_reader_close(&reader->bytes);
    if (reader->encoding)
        iconv_close(reader->decoder);
    FG_RELEASE(&reader->encoded);
    FG_RELEASE(&reader->text);
}

fg_string fg_line_reader_peek(const fg_line_reader *reader)
{
    return (fg_string){reader->text.items + reader->start, reader->text.count - reader->start};
}

bool fg_line_reader_fail(fg_line_reader *reader, const char *format, ...)
{
    fg_chars cause = {0};
    va_list arguments;
    va_start(arguments, format);
    fg_chars_format_list(&cause, format, arguments);
    va_end(arguments);
    fg_messages_fail(reader->bytes.messages, "%s: line %" PRIu64 ": %s", reader->bytes.name,
                     reader->number, cause.items);
    FG_RELEASE(&cause);
    reader->bytes.failed = true;
    return false;
}

// Drops the lines that have been returned, and reads on.
static void refill(fg_line_reader *reader)
{
    fg_chars *text = &reader->text;
    text->count -= reader->start;
    if (reader->start)
        memmove(text->items, text->items + reader->start, text->count);
    reader->next_feed -= reader->start;
    reader->next_return -= reader->start;
    reader->start = 0;
    read_chunk(reader, reader->encoding ? &reader->encoded : text);
    if (reader->encoding)
        decode(reader);
}

// Moves `*position` on to the next such byte in the text, or to the text's end.
static void find(const fg_line_reader *reader, char byte, size_t *position)
{
    const fg_chars *text = &reader->text;
    size_t from = FG_MAX(*position, reader->start);
    const char *found = text->items + from;
    if (*found != byte)
        found = memchr(found, byte, text->count - from);
    *position = found ? (size_t)(found - text->items) : text->count;
}

// Where the next line ends. That is the end of the text only for a last line with no ending.
static size_t find_line_end(fg_line_reader *reader)
{
    while (!fg_line_reader_failed(reader)) {
        find(reader, '\n', &reader->next_feed);
        find(reader, '\r', &reader->next_return);
        size_t end = FG_MIN(reader->next_feed, reader->next_return);
        if (end - reader->start > (size_t)LONGEST_LINE_MIB << 20) {
            reader->number++;
            fg_line_reader_fail(reader, "the line is longer than the limit of %d MiB",
                                LONGEST_LINE_MIB);
        } else if (end == reader->text.count && !reader->is_drained) {
            refill(reader);
        } else {
            return end;
        }
    }
    return reader->text.count;
}

// Passes over the rest of the last line's ending, and over empty lines.
static void skip_endings(fg_line_reader *reader)
{
    for (;; reader->start++) {
        char byte = reader->text.items[reader->start];
        if (byte != '\n' && byte != '\r')
            break;
        reader->number += !reader->is_after_return || byte == '\r';
        reader->is_after_return = byte == '\r';
    }
}

bool fg_line_reader_next(fg_line_reader *reader, fg_string *line)
{
    for (;;) {
        skip_endings(reader);
        size_t end = find_line_end(reader);
        if (fg_line_reader_failed(reader) || reader->start == reader->text.count)
            return false;
        if (end == reader->start)
            continue;
        char *text = reader->text.items;
        *line = (fg_string){text + reader->start, end - reader->start};
        reader->number++;
        reader->is_after_return = text[end] == '\r';
        reader->has_ending = end < reader->text.count;
        text[end] = '\0';
        reader->start = FG_MIN(end + 1, reader->text.count);
        return true;
    }
}
