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

void fg_line_reader_open(fg_line_reader *reader, int descriptor, const char *name,
                         fg_messages *messages)
{
    *reader = (fg_line_reader){0};
    fg_byte_reader_open(&reader->bytes, descriptor, name, messages);
    read_chunk(reader, &reader->text);
    reader->encoding = fg_encoding_detect(reader->text.items, reader->text.count);
    if (reader->encoding.unit_size > 1) {
        reader->encoded = reader->text;
        reader->text = (fg_chars){0};
        fg_encoding_decode(reader->encoding, &reader->encoded, reader->is_drained, &reader->text);
    }
    fg_string text = fg_encoding_skip_marks((fg_string){reader->text.items, reader->text.count});
    reader->start = reader->text.count - text.length;
    const char *feed = memchr(reader->text.items, '\n', reader->text.count);
    reader->returns_alone = !feed || feed == &FG_LAST(&reader->text);
}

void fg_line_reader_close(fg_line_reader *reader)
{
    fg_byte_reader_close(&reader->bytes);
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
    if (reader->encoding.unit_size == 1) {
        read_chunk(reader, text);
    } else {
        read_chunk(reader, &reader->encoded);
        fg_encoding_decode(reader->encoding, &reader->encoded, reader->is_drained, text);
    }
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

// In a file with LFs, a CR that stands alone can be part of a name. It ends a line where one can
// end.
static bool return_ends_line(const fg_line_reader *reader)
{
    const char *line = reader->text.items + reader->start;
    const char *at = reader->text.items + reader->next_return;
    return reader->returns_alone || at == line || *line == '#' || at[1] == '\n' || at[1] == '\r' ||
           (at[-1] >= '0' && at[-1] <= '9') || at[-1] == ' ' || at[-1] == '\t';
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
        } else if (end + 1 >= reader->text.count && !reader->is_drained) {
            refill(reader);
        } else if (end == reader->next_feed || return_ends_line(reader)) {
            return end;
        } else {
            reader->next_return++;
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
        // CR CR LF, from converting a file twice, is one ending.
        reader->number += !reader->is_after_return || (byte == '\r' && reader->returns_alone);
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
