// Writes the JSON that a page's or an image's script reads. It places the commas.
#ifndef FG_RENDER_SCRIPT_DATA_H
#define FG_RENDER_SCRIPT_DATA_H

#include "render/colors.h"

#include "base/output.h"

typedef struct {
    fg_output *output;
    bool needs_comma;
} fg_script_data;

// `key` is NULL for the outermost value and for the items of an array.
void fg_data_open(fg_script_data *data, const char *key, char bracket);
void fg_data_close(fg_script_data *data, char bracket);
void fg_data_text(fg_script_data *data, const char *key, const char *text);
void fg_data_number(fg_script_data *data, const char *key, uint64_t value);
void fg_data_flag(fg_script_data *data, const char *key, bool value);

// An array of "#rrggbb", by theme.
void fg_data_colors(fg_script_data *data, const char *key, fg_color light, fg_color dark);

// An array in which -N stands for N zeros, and trailing zeros are left out.
void fg_data_series(fg_script_data *data, const char *key, const uint64_t *values, size_t count);

// An array of the distinct forms of a frame's name, longest first.
void fg_data_names(fg_script_data *data, const char *key, const fg_captions *frames, size_t row);

#endif
