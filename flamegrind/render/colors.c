#include "render/colors.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

// They differ in lightness as well as hue, so they stay apart with any kind of colour blindness.
static const fg_color category_colors[FG_CATEGORY_COUNT][FG_THEME_COUNT] = {
    [FG_CATEGORY_USER] = {0xf9a03f, 0xb85809},      [FG_CATEGORY_STANDARD] = {0xa3cbf5, 0x2a5ea2},
    [FG_CATEGORY_LIBC] = {0x5fb8a5, 0x17694d},      [FG_CATEGORY_LIBRARY] = {0xa394ee, 0x7557d6},
    [FG_CATEGORY_ALLOCATOR] = {0xf8de6b, 0x6c5515}, [FG_CATEGORY_UNNAMED] = {0xc5c5c5, 0x66696e},
    [FG_CATEGORY_SYNTHETIC] = {0xeceae6, 0x2e333c}, [FG_CATEGORY_KERNEL] = {0xe2766f, 0x7c2631},
    [FG_CATEGORY_JITTED] = {0xbfdf9a, 0x4b8145},
};

static const fg_color backgrounds[FG_THEME_COUNT] = {0xffffff, 0x14161a};

// Frames take a colour between the two ends, by their name.
struct fg_palette {
    const char *name;
    fg_color from, to; // both 0 to colour by category
};

static const fg_palette palettes[] = {
    {"category", 0, 0},
    {"java", 0, 0},
    {"js", 0, 0},
    {"perl", 0, 0},
    {"hot", 0xf2603c, 0xf9cf45},
    {"mem", 0x3fbf6b, 0xa9e36a},
    {"io", 0x8a90ee, 0xa9c8f5},
    {"wakeup", 0x55c2cf, 0xa5e8e0},
    {"chain", 0x7f9df0, 0x8fdfe0},
    {"red", 0xee5f5f, 0xf7a29a},
    {"green", 0x4fc25f, 0xa4e59a},
    {"blue", 0x6f9bf2, 0xaecbfa},
    {"aqua", 0x45c4c4, 0x9fe8e4},
    {"yellow", 0xdcc233, 0xf6ea86},
    {"purple", 0xbb7ae6, 0xdfb4f5},
    {"orange", 0xf28a2b, 0xfbc276},
};

static const fg_palette *find_palette(const char *name)
{
    for (size_t i = 0; name && i < FG_COUNT_OF(palettes); i++)
        if (fg_text_equal(palettes[i].name, name))
            return &palettes[i];
    return NULL;
}

bool fg_colors_is_palette(const char *name)
{
    return find_palette(name) != NULL;
}

const fg_palette *fg_colors_palette(const char *name)
{
    const fg_palette *palette = find_palette(name);
    return palette && palette->from ? palette : NULL;
}

static fg_color blend(fg_color from, fg_color to, unsigned percent)
{
    fg_color result = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        unsigned sum = (from >> shift & 0xff) * (100 - percent) + (to >> shift & 0xff) * percent;
        result |= sum / 100 << shift;
    }
    return result;
}

fg_color fg_colors_of_category(fg_category category, fg_theme theme)
{
    return category_colors[category][theme];
}

fg_color fg_colors_of_frame(const fg_captions *frames, size_t row, const fg_palette *palette,
                            fg_theme theme)
{
    const fg_caption *frame = &frames->rows.items[row];
    const char *name = fg_captions_name(frames, row, FG_NAME_NO_TEMPLATES);
    uint32_t hash = fg_hash_bytes(name, strlen(name));
    fg_color color = blend(category_colors[frame->category][theme], backgrounds[theme], hash % 13);
    if (palette && row) {
        color = blend(palette->from, palette->to, hash % 101);
        color = theme == FG_THEME_DARK ? blend(color, backgrounds[theme], 52) : color;
    }
    return frame->is_inlined ? blend(color, backgrounds[theme], 32) : color;
}

int fg_colors_change_step(uint64_t before, uint64_t after)
{
    uint64_t larger = FG_MAX(before, after), change = larger - FG_MIN(before, after);
    // The root makes a change of a few percent visible.
    int step = change ? (int)round(sqrt((double)change / (double)larger) * FG_CHANGE_STEPS) : 0;
    return after < before ? -step : step;
}

fg_color fg_colors_of_change(int step, fg_theme theme)
{
    static const fg_color same[] = {0xe8e8e8, 0x383c43}, more[] = {0xf4655a, 0xc42f28},
                          less[] = {0x5b9df2, 0x1f66cc};
    unsigned percent = (unsigned)(step < 0 ? -step : step) * 100 / FG_CHANGE_STEPS;
    return blend(same[theme], step < 0 ? less[theme] : more[theme], percent);
}
