#include "render/svg_image.h"

#include "base/hosted/text_width.h"
#include "render/escape.h"

void fg_svg_image_print(fg_svg_image *svg, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    svg->scratch.count = 0;
    fg_chars_format_list(&svg->scratch, format, arguments);
    va_end(arguments);
    fg_output_bytes(svg->output, svg->scratch.items, svg->scratch.count);
}

size_t fg_svg_image_columns(const fg_svg_image *svg, double width, double font_size)
{
    return width > 0 ? (size_t)(width / (font_size * svg->font_width)) : 0;
}

void fg_svg_image_write_cut(fg_svg_image *svg, const char *text, size_t columns)
{
    bool fits = !text[fg_text_width_prefix_length(text, columns)];
    if (!fits && columns < 3)
        return;
    svg->scratch.count = 0;
    fg_chars_append(&svg->scratch, text, fg_text_width_prefix_length(text, columns - !fits));
    fg_chars_append_text(&svg->scratch, fits ? "" : "…");
    fg_escape_markup(svg->output, svg->scratch.items);
}
