// The options of `render`, most of which are flamegraph.pl's and inferno's, and their checks.
#ifndef FG_CLI_RENDER_OPTIONS_H
#define FG_CLI_RENDER_OPTIONS_H

#include "cli/command.h"
#include "render/render.h"

typedef enum { FG_BY_FILE_NAME, FG_AS_HTML, FG_AS_SVG } fg_format_choice;

// Those that a page has no use for, as they were typed.
typedef struct {
    const char *font_family, *font_size, *font_width, *encoding, *name_type, *name_attributes;
    const char *total, *factor, *notes, *background, *text_color, *search_color, *stroke_color;
    bool is_random, keeps_palette, is_chart, colors_by_width, without_script;
} fg_image_settings;

typedef struct {
    fg_render_options render;
    fg_image_settings image;
    const char *output, *min_width;
    fg_format_choice format;
    uint64_t width, height;
    bool source, is_quiet;
    bool is_default; // set by the flags that ask for what is always done
    fg_texts source_dirs, bases;
} fg_render_settings;

extern const fg_command_option fg_render_option_table[];
extern const char *const fg_render_loose_names[];

// It prints its own errors.
bool fg_render_options_choose(const fg_render_settings *settings, fg_render_options *options);

#endif
