// What a page or an image shows: one profile, or two aligned as a diff.
#ifndef FG_RENDER_DRAWING_H
#define FG_RENDER_DRAWING_H

#include "render/render.h"

typedef struct {
    const fg_profile *profile;
    const fg_diff *diff; // or NULL
    const fg_render_options *options;
    const fg_metric *metric; // the first or only one to show
} fg_drawing;

fg_drawing fg_drawing_create(const fg_profile *profile, const fg_diff *diff,
                             const fg_render_options *options);

const char *fg_drawing_title(const fg_drawing *drawing);
const char *fg_drawing_unit(const fg_drawing *drawing, const fg_metric *metric);

// The values of all metrics, followed in a diff by their earlier values.
size_t fg_drawing_column_count(const fg_drawing *drawing);
const fg_column *fg_drawing_column(const fg_drawing *drawing, size_t index);

// A metric's earlier values, or NULL unless this is a diff.
const fg_column *fg_drawing_before(const fg_drawing *drawing, const fg_metric *metric);

static inline const char *fg_drawing_text(const fg_drawing *drawing, fg_string_id id)
{
    return fg_symbols_text(drawing->profile->symbols, id);
}

#endif
