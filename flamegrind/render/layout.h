// Places the boxes of one metric's flame graph, in the metric's own units.
#ifndef FG_RENDER_LAYOUT_H
#define FG_RENDER_LAYOUT_H

#include "render/boxes.h"
#include "render/drawing.h"

typedef struct {
    double room;      // pixels for the whole graph
    double min_width; // narrower boxes are left out; in pixels, or in percent if the options say so
    double thin_row;  // so are the last rows of a tall graph, if they have no box of these pixels
} fg_layout_limits;

fg_layout fg_layout_create(const fg_drawing *drawing, fg_layout_limits limits);
void fg_layout_release(fg_layout *layout);

#endif
