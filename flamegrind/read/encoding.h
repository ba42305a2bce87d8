// Turns text whose byte-order mark says UTF-16 or UTF-32 into UTF-8.
#ifndef FG_READ_ENCODING_H
#define FG_READ_ENCODING_H

#include "base/strings.h"

#include <iconv.h>

// iconv's name for the encoding that a file's first bytes declare, or NULL if it needs no decoding.
const char *fg_encoding_declared(fg_string start);

// Appends the text as UTF-8 and removes it from `encoded`, where a character that is cut short
// stays. Returns false at a character that is not valid.
bool fg_encoding_decode(iconv_t decoder, fg_chars *encoded, fg_chars *out);

// UTF-8 text without the byte-order marks at its start.
fg_string fg_encoding_skip_marks(fg_string text);

#endif
