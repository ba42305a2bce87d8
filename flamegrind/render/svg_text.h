// The sentences of an SVG: what stands under its title, and each box's tooltip.
#ifndef FG_RENDER_SVG_TEXT_H
#define FG_RENDER_SVG_TEXT_H

#include "render/svg_image.h"

typedef struct {
    fg_chars text;
    bool is_warning;
    bool continues; // the line before
} fg_svg_line;

typedef FG_ARRAY(fg_svg_line) fg_svg_lines;

// The subtitle, the total, what the reader must know about them, and the warnings, wrapped.
fg_svg_lines fg_svg_text_heading(const fg_svg_image *svg, size_t columns);
void fg_svg_text_release(fg_svg_lines *lines);

// Appends a text such as "malloc (1,024 bytes, 12.50%)".
void fg_svg_text_tooltip(const fg_svg_image *svg, const fg_box *box, fg_chars *out);

#endif
