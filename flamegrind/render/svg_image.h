// An SVG while it is being written: its measures, and writing text into it.
#ifndef FG_RENDER_SVG_IMAGE_H
#define FG_RENDER_SVG_IMAGE_H

#include "base/hosted/messages.h"
#include "render/boxes.h"
#include "render/drawing.h"

enum { FG_SVG_MARGIN = 10, FG_SVG_PADDING = 3 }; // around the graph, and before a box's name

typedef struct {
    const fg_drawing *drawing;
    const fg_image_options *options;
    const fg_palette *palette;
    fg_layout layout;

    // Values are shown times `multiplier`, rounded, with this many decimals.
    double multiplier;
    unsigned decimals;

    unsigned width, frame_height;
    double font_size, frame_font_size, line_height;
    double font_width;  // of a column, as a share of the font's size
    double top, bottom; // of the boxes
    fg_output *output;
    fg_chars scratch;
} fg_svg_image;

void fg_svg_image_print(fg_svg_image *svg, const char *format, ...) FG_PRINTF(2);

size_t fg_svg_image_columns(const fg_svg_image *svg, double width, double font_size);

// Writes as much of the text as fits.
void fg_svg_image_write_cut(fg_svg_image *svg, const char *text, size_t columns);

#endif
