// The boxes of one metric's flame graph, in the metric's own units.
#ifndef FG_RENDER_BOXES_H
#define FG_RENDER_BOXES_H

#include "render/captions.h"

typedef struct {
    uint64_t before, after; // outside a diff, `before` is 0
    uint64_t width;         // in a diff, the larger side; of folded text, the second column
    uint8_t sides;          // FG_IN_BEFORE and FG_IN_AFTER
} fg_amounts;

typedef struct {
    uint32_t parent; // only until the boxes are placed
    uint32_t depth;
    fg_function_id function;
    uint64_t left;
    fg_amounts total, self;
    uint64_t undivided; // if the stack is drawn as two boxes, the width of both
} fg_box;

typedef FG_ARRAY(fg_box) fg_box_list;

typedef struct {
    fg_box_list boxes; // box 0 is the root
    fg_ids order;      // the boxes to draw, starting with the root
    fg_captions frames;
    double whole;       // what the graph's width stands for: the root's, or more
    double least_width; // of a box that is drawn
    uint32_t depth;
    uint32_t rows_cut;
    bool has_omitted;
} fg_layout;

static inline bool fg_boxes_is_drawn(const fg_layout *layout, const fg_box *box)
{
    return box->total.width && (double)box->total.width >= layout->least_width;
}

// Appends the frame as folded text spells it. The root has no name there.
static inline void fg_boxes_spell(const fg_symbols *symbols, fg_function_id function, fg_chars *out)
{
    fg_chars_append_text(out, function ? fg_symbols_name(symbols, function) : "");
    fg_chars_append_text(out,
                         fg_kind_spellings[symbols->functions.items[function].kind].folded_suffix);
}

#endif
