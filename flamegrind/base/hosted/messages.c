#include "config.h"

#include "base/hosted/messages.h"

#include <stdio.h>
#include <stdlib.h>

void fg_chars_format_list(fg_chars *chars, const char *format, va_list arguments)
{
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        fg_host_out_of_memory();
    fg_chars_append(chars, text, (size_t)length);
    free(text);
}

void fg_chars_format(fg_chars *chars, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fg_chars_format_list(chars, format, arguments);
    va_end(arguments);
}

bool fg_messages_fail(fg_messages *messages, const char *format, ...)
{
    if (messages->error)
        return false;
    fg_chars text = {0};
    va_list arguments;
    va_start(arguments, format);
    fg_chars_format_list(&text, format, arguments);
    va_end(arguments);
    messages->error = text.items;
    return false;
}

void fg_messages_warn(fg_messages *messages, const char *format, ...)
{
    fg_chars text = {0};
    va_list arguments;
    va_start(arguments, format);
    fg_chars_format_list(&text, format, arguments);
    va_end(arguments);
    FG_PUSH(&messages->warnings, text.items);
}

void fg_messages_release(fg_messages *messages)
{
    for (size_t i = 0; i < messages->warnings.count; i++)
        fg_host_release(messages->warnings.items[i]);
    FG_RELEASE(&messages->warnings);
    fg_host_release(messages->error);
    messages->error = NULL;
}
