// The colours of frames. By default they depend on nothing but a frame's name and category.
#ifndef FG_RENDER_COLORS_H
#define FG_RENDER_COLORS_H

#include "render/captions.h"

typedef uint32_t fg_color; // 0xRRGGBB

typedef struct {
    fg_color value;
    bool is_chosen;
} fg_chosen_color;

typedef enum { FG_THEME_LIGHT, FG_THEME_DARK, FG_THEME_COUNT } fg_theme;

// A range of hues that replaces the categories' colours.
typedef struct fg_palette fg_palette;

#define FG_PALETTE_NAMES                                                                           \
    "category, hot, mem, io, wakeup, chain, java, js, perl, python, rust, red, green, blue, "      \
    "aqua, yellow, "                                                                               \
    "purple or orange"

bool fg_colors_is_palette(const char *name);

// NULL for a name, or for no name, that asks for colours by category.
const fg_palette *fg_colors_palette(const char *name);

fg_color fg_colors_of_category(fg_category category, fg_theme theme);
fg_color fg_colors_of_frame(const fg_captions *frames, size_t row, const fg_palette *palette,
                            fg_theme theme);

// A shade of the frame's hue in a palette, from 0 to 100.
fg_color fg_colors_of_shade(const fg_captions *frames, size_t row, const fg_palette *palette,
                            unsigned shade);

// From pale for a box with no share of the width to red for one with all.
fg_color fg_colors_of_share(double share);

// Reads #rrggbb or rgb(R,G,B).
bool fg_colors_parse(const char *text, fg_color *color);

// The top and the bottom of a background that is named, or is one colour.
bool fg_colors_background(const char *text, fg_color ends[2]);

bool fg_colors_is_dark(fg_color color);

// A change's step runs from -FG_CHANGE_STEPS, all gone, through 0 to FG_CHANGE_STEPS, all new.
enum { FG_CHANGE_STEPS = 8 };
int fg_colors_change_step(uint64_t before, uint64_t after);
fg_color fg_colors_of_change(int step, fg_theme theme);

#endif
