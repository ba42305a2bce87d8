#include "tool/warnings.h"

static void append(HChar character, void *text)
{
    fg_chars_append(text, &character, 1);
}

void fg_warnings_add(fg_profile *profile, const char *format, ...)
{
    fg_chars text = {0};
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(append, &text, format, arguments);
    va_end(arguments);
    fg_profile_warn(profile, text.items);
    FG_RELEASE(&text);
}
