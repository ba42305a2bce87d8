// The functions that a picture uses, in order of name, with their categories and shorter names.
#ifndef FG_RENDER_FRAMES_H
#define FG_RENDER_FRAMES_H

#include "analyze/category.h"
#include "analyze/names.h"

typedef struct {
    fg_function_id function;
    fg_category category;
    bool is_inlined;
    fg_string_id forms[FG_NAME_FORMS]; // in `names`; a form that saves nothing repeats the last
} fg_frame;

typedef struct {
    FG_ARRAY(fg_frame) rows; // row 0 is the root, "all"
    uint32_t *row_of;        // by function; 0 if it is not used
    fg_strings names;
} fg_frames;

// `is_used` is by function.
fg_frames fg_frames_create(const fg_symbols *symbols, const bool *is_used);
void fg_frames_release(fg_frames *frames);

static inline const char *fg_frames_name(const fg_frames *frames, size_t row, fg_name_form form)
{
    return fg_strings_get(&frames->names, frames->rows.items[row].forms[form]).text;
}

#endif
