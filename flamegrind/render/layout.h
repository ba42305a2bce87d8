// Places the boxes of one metric's flame graph, in the metric's own units.
#ifndef FG_RENDER_LAYOUT_H
#define FG_RENDER_LAYOUT_H

#include "render/frames.h"
#include "render/subject.h"

typedef struct {
    uint64_t before, after; // outside a diff, `before` is 0
    uint64_t width;         // in a diff, each stack is as wide as its larger side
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
    fg_frames frames;
    uint32_t depth;
    bool has_omitted;
} fg_layout;

// Boxes narrower than `least_share` of the whole are left out.
fg_layout fg_layout_create(const fg_subject *subject, double least_share);
void fg_layout_release(fg_layout *layout);

#endif
