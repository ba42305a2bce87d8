#include "base/hosted/print.h"

#include "base/text.h"

#include <stdio.h>

static bool is_quiet;

void fg_print_be_quiet(void)
{
    is_quiet = true;
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments)
{
    fg_chars raw = {0}, line = {0};
    fg_chars_format_list(&raw, format, arguments);
    fg_text_append_printable(&line, raw.items, raw.count);
    (void)fprintf(stderr, "flamegrind: %s%s\n", prefix, line.items);
    FG_RELEASE(&line);
    FG_RELEASE(&raw);
}

int fg_print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
    return FG_EXIT_ERROR;
}

void fg_print_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_quiet)
        print_line("warning: ", format, arguments);
    va_end(arguments);
}

void fg_print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_quiet)
        print_line("", format, arguments);
    va_end(arguments);
}

bool fg_print_messages(fg_messages *messages)
{
    bool succeeded = !messages->error;
    for (size_t i = 0; i < messages->warnings.count; i++)
        fg_print_warning("%s", messages->warnings.items[i]);
    if (!succeeded)
        fg_print_error("%s", messages->error);
    fg_messages_release(messages);
    return succeeded;
}
