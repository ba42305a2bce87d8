// Writes an SVG's boxes, with their colours, names, tooltips and links.
#ifndef FG_RENDER_SVG_BOXES_H
#define FG_RENDER_SVG_BOXES_H

#include "render/svg_image.h"

void fg_svg_boxes_write(fg_svg_image *svg);

#endif
