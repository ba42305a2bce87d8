// The colours of frames. They depend on nothing but a frame's name and category.
#ifndef FG_RENDER_COLORS_H
#define FG_RENDER_COLORS_H

#include "render/captions.h"

typedef uint32_t fg_color; // 0xRRGGBB
typedef enum { FG_THEME_LIGHT, FG_THEME_DARK, FG_THEME_COUNT } fg_theme;

// A range of hues that replaces the categories' colours.
typedef struct fg_palette fg_palette;

#define FG_PALETTE_NAMES                                                                           \
    "category, hot, mem, io, wakeup, chain, java, js, perl, red, green, blue, aqua, yellow, "      \
    "purple or orange"

bool fg_colors_is_palette(const char *name);

// NULL for a name, or for no name, that asks for colours by category.
const fg_palette *fg_colors_palette(const char *name);

fg_color fg_colors_of_category(fg_category category, fg_theme theme);
fg_color fg_colors_of_frame(const fg_captions *frames, size_t row, const fg_palette *palette,
                            fg_theme theme);

// A change's step runs from -FG_CHANGE_STEPS, all gone, through 0 to FG_CHANGE_STEPS, all new.
enum { FG_CHANGE_STEPS = 8 };
int fg_colors_change_step(uint64_t before, uint64_t after);
fg_color fg_colors_of_change(int step, fg_theme theme);

#endif
