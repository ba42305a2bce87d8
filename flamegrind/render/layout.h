// Places the boxes of one metric's flame graph, in the metric's own units.
#ifndef FG_RENDER_LAYOUT_H
#define FG_RENDER_LAYOUT_H

#include "render/captions.h"
#include "render/drawing.h"

typedef struct {
    uint64_t before, after; // outside a diff, `before` is 0
    uint64_t width;         // in a diff, each stack is as wide as its larger side
    uint8_t sides;          // FG_IN_BEFORE and FG_IN_AFTER
} fg_amounts;

typedef struct {
    uint32_t parent, depth;
    fg_function_id function;
    uint64_t left;
    fg_amounts total, self;
} fg_box;

typedef struct {
    FG_ARRAY(fg_box) boxes; // box 0 is the root, and a parent comes before its children
    fg_ids order;           // the root, then each box's children from left to right
    fg_captions frames;
    uint32_t depth;
    uint32_t rows_cut;
    bool has_omitted;
} fg_layout;

// Boxes narrower than `least_share` of the whole are left out. So are the last rows of a tall
// graph, if they have no box of `least_row_share`.
fg_layout fg_layout_create(const fg_drawing *drawing, double least_share, double least_row_share);
void fg_layout_release(fg_layout *layout);

#endif
