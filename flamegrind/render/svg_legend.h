// What an SVG's colours mean.
#ifndef FG_RENDER_SVG_LEGEND_H
#define FG_RENDER_SVG_LEGEND_H

#include "render/svg_image.h"

// Returns the height that it takes from `top` down. It is measured before it is written.
double fg_svg_legend_place(fg_svg_image *svg, double top, bool writes);

#endif
