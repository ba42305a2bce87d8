// The functions that a picture uses, in order of name, with their categories and shorter names.
#ifndef FG_RENDER_CAPTIONS_H
#define FG_RENDER_CAPTIONS_H

#include "profile/names.h"
#include "query/category.h"

typedef struct {
    fg_function_id function;
    fg_category category;
    bool is_inlined;
    fg_string_id forms[FG_NAME_FORMS]; // in `names`; a form that saves nothing repeats the last
} fg_caption;

typedef struct {
    FG_ARRAY(fg_caption) rows; // row 0 is the root, "all"
    uint32_t *row_of;          // by function; 0 if it is not used
    fg_strings names;
} fg_captions;

// `is_used` is by function.
fg_captions fg_captions_create(const fg_symbols *symbols, const bool *is_used);
void fg_captions_release(fg_captions *frames);

static inline const char *fg_captions_name(const fg_captions *frames, size_t row, fg_name_form form)
{
    return fg_strings_get(&frames->names, frames->rows.items[row].forms[form]).text;
}

#endif
