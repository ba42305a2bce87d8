#include "report/style.h"

#include "base/hosted/text_width.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TERMINAL_WIDTH = 80, FILE_WIDTH = 132, PROSE_WIDTH = 100 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static bool locale_is_utf8(void)
{
    const char *locale = setting("LC_ALL");
    locale = *locale ? locale : setting("LC_CTYPE");
    locale = *locale ? locale : setting("LANG");
    return fg_text_matches_glob("*UTF*8*", locale) || fg_text_matches_glob("*utf*8*", locale);
}

static size_t width_of(int descriptor, bool is_terminal)
{
    struct winsize size;
    long columns = strtol(setting("COLUMNS"), NULL, 10);
    if (columns <= 0 && is_terminal && !ioctl(descriptor, TIOCGWINSZ, &size))
        columns = size.ws_col;
    if (columns <= 0)
        return is_terminal ? TERMINAL_WIDTH : FILE_WIDTH;
    return (size_t)FG_MIN(FG_MAX(columns, (long)FG_NARROWEST), (long)FG_WIDEST);
}

fg_style fg_style_for(int descriptor)
{
    bool is_terminal = descriptor >= 0 && isatty(descriptor);
    return (fg_style){.width = width_of(descriptor, is_terminal),
                      .has_color = is_terminal && !*setting("NO_COLOR") &&
                                   !fg_text_equal(setting("TERM"), "dumb"),
                      .has_unicode = locale_is_utf8()};
}

void fg_style_write(const fg_style *style, fg_tone tone, const char *text, fg_output *output)
{
    // Red for more and blue for less, as in the graph.
    static const char *const codes[] = {[FG_STRONG] = "\033[1m",
                                        [FG_FAINT] = "\033[2m",
                                        [FG_WORSE] = "\033[31m",
                                        [FG_BETTER] = "\033[94m",
                                        [FG_CAUTION] = "\033[33m"};
    bool is_colored = style->has_color && tone != FG_PLAIN && *text;
    fg_output_text(output, is_colored ? codes[tone] : "");
    fg_output_text(output, text);
    fg_output_text(output, is_colored ? "\033[0m" : "");
}

void fg_style_write_spaces(size_t count, fg_output *output)
{
    while (count--)
        fg_output_char(output, ' ');
}

void fg_style_write_wrapped(const fg_style *style, fg_tone tone, const char *text, size_t indent,
                            size_t hanging, fg_output *output)
{
    size_t width = FG_MIN(style->width, (size_t)PROSE_WIDTH);
    fg_chars line = {0};
    for (; *text; indent = hanging) {
        size_t fitting = fg_text_width_prefix_length(text, width - indent), length = fitting;
        while (length && text[length] && text[length] != ' ')
            length--;
        length = length ? length : fitting;
        line.count = 0;
        fg_chars_append(&line, text, length);
        fg_style_write_spaces(indent, output);
        fg_style_write(style, tone, line.items, output);
        fg_output_char(output, '\n');
        text += length + strspn(text + length, " ");
    }
    FG_RELEASE(&line);
}

void fg_style_append_start(const fg_style *style, const char *text, size_t columns, fg_chars *out)
{
    size_t mark = fg_text_width_columns(fg_style_ellipsis(style));
    if (style->full_names || fg_text_width_columns(text) <= columns) {
        fg_chars_append_text(out, text);
        return;
    }
    fg_chars_append(out, text, fg_text_width_prefix_length(text, columns - FG_MIN(mark, columns)));
    fg_chars_append_text(out, fg_style_ellipsis(style));
}

void fg_style_append_end(const fg_style *style, const char *text, size_t columns, fg_chars *out)
{
    size_t mark = fg_text_width_columns(fg_style_ellipsis(style)),
           length = fg_text_width_columns(text);
    if (!style->full_names && length > columns) {
        size_t excess = length + mark - columns,
               skipped = fg_text_width_prefix_length(text, excess);
        if (fg_text_width_columns(text + skipped) + mark >
            columns) // half of a wide character is left
            skipped = fg_text_width_prefix_length(text, excess + 1);
        fg_chars_append_text(out, fg_style_ellipsis(style));
        text += skipped;
    }
    fg_chars_append_text(out, text);
}

const char *fg_style_block(const fg_style *style, unsigned eighths)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const ascii[] = {" ", "_", ".", ".", ":", ":", "=", "=", "#"};
    return (style->has_unicode ? blocks : ascii)[FG_MIN(eighths, 8U)];
}

unsigned fg_style_steps(uint64_t value, uint64_t highest, unsigned steps)
{
    if (!value || value >= highest)
        return value ? steps : 0;
    unsigned rounded = (unsigned)((double)value / (double)highest * steps + 0.5);
    return FG_MAX(rounded, 1U);
}
