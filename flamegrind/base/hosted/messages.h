// What a reader, filter or report has to tell the user. It collects the text; cli/ prints it.
#ifndef FG_BASE_MESSAGES_H
#define FG_BASE_MESSAGES_H

#include "base/array.h"

#include <stdarg.h>

#define FG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// All zeros is empty. The texts are raw bytes.
typedef struct {
    FG_ARRAY(char *) warnings;
    char *error; // the first one, or NULL
} fg_messages;

// Records the error and returns false.
bool fg_messages_fail(fg_messages *messages, const char *format, ...) FG_PRINTF(2);
void fg_messages_warn(fg_messages *messages, const char *format, ...) FG_PRINTF(2);
void fg_messages_release(fg_messages *messages);

// printf that appends to `chars`.
void fg_chars_format(fg_chars *chars, const char *format, ...) FG_PRINTF(2);
void fg_chars_format_list(fg_chars *chars, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
