// What a page or an image shows: one profile, or two aligned as a diff.
#ifndef FG_RENDER_SUBJECT_H
#define FG_RENDER_SUBJECT_H

#include "render/render.h"

typedef struct {
    const fg_profile *profile;
    const fg_diff *diff; // or NULL
    const fg_render_options *options;
    const fg_metric *metric; // the first or only one to show
} fg_subject;

fg_subject fg_subject_create(const fg_profile *profile, const fg_diff *diff,
                             const fg_render_options *options);

const char *fg_subject_title(const fg_subject *subject);
const char *fg_subject_unit(const fg_subject *subject, const fg_metric *metric);

// The values of all metrics, followed in a diff by their earlier values.
size_t fg_subject_column_count(const fg_subject *subject);
const fg_column *fg_subject_column(const fg_subject *subject, size_t index);

// A metric's earlier values, or NULL unless this is a diff.
const fg_column *fg_subject_before(const fg_subject *subject, const fg_metric *metric);

static inline const char *fg_subject_text(const fg_subject *subject, fg_string_id id)
{
    return fg_symbols_text(subject->profile->symbols, id);
}

#endif
