// Writes one metric's flame graph as an SVG image. It needs its script only to zoom and search.
#ifndef FG_RENDER_SVG_H
#define FG_RENDER_SVG_H

#include "render/drawing.h"

void fg_svg_write(const fg_drawing *drawing, fg_output *output);

#endif
