#include "render/escape.h"

#include <string.h>

#include "base/text.h"

// Writes each character of `special` as its replacement.
static void write_replacing(fg_output *output, const char *text, const char *special,
                            const char *const *replacements)
{
    fg_chars printable = {0};
    size_t length = strlen(text);
    if (fg_text_printable_length(text, length) < length) {
        fg_text_append_printable(&printable, text, length);
        text = printable.items;
    }
    while (*text) {
        size_t plain = strcspn(text, special);
        fg_output_bytes(output, text, plain);
        text += plain;
        if (*text)
            fg_output_text(output, replacements[strchr(special, *text++) - special]);
    }
    FG_RELEASE(&printable);
}

void fg_escape_markup(fg_output *output, const char *text)
{
    write_replacing(output, text, "<>&\"", (const char *[]){"&lt;", "&gt;", "&amp;", "&quot;"});
}

void fg_escape_comment(fg_output *output, const char *text)
{
    fg_chars spaced = {0};
    fg_chars_append_text(&spaced, "");
    for (; *text; text++)
        fg_chars_append(&spaced, *text == '-' ? "- " : text,
                        *text == '-' && text[1] == '-' ? 2 : 1);
    write_replacing(output, spaced.items, "<>", (const char *[]){"&lt;", "&gt;"});
    FG_RELEASE(&spaced);
}

void fg_escape_script_string(fg_output *output, const char *text)
{
    fg_output_char(output, '"');
    write_replacing(output, text, "<>&\"\\",
                    (const char *[]){"\\u003c", "\\u003e", "\\u0026", "\\\"", "\\\\"});
    fg_output_char(output, '"');
}
