// Recognizes UTF-16 and UTF-32, and turns them into UTF-8.
#ifndef FG_READ_ENCODING_H
#define FG_READ_ENCODING_H

#include "base/strings.h"

typedef struct {
    unsigned unit_size; // 1 for UTF-8 and for bytes that are not Unicode
    bool big_endian;
} fg_encoding;

// Judges by a file's first bytes: by a byte-order mark, or else by where the zeros are.
fg_encoding fg_encoding_detect(const char *bytes, size_t length);

// Appends the text as UTF-8 and removes it from `encoded`, where a character that is cut short
// stays, unless `is_last`. What is invalid comes out as invalid UTF-8, so that it shows.
void fg_encoding_decode(fg_encoding encoding, fg_chars *encoded, bool is_last, fg_chars *out);

// UTF-8 text without the byte-order marks at its start.
fg_string fg_encoding_skip_marks(fg_string text);

#endif
