#include "render/colors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

// They differ in lightness as well as hue, so they stay apart with any kind of colour blindness.
static const fg_color category_colors[FG_CATEGORY_COUNT][FG_THEME_COUNT] = {
    [FG_CATEGORY_USER] = {0xf9a03f, 0xb85809},      [FG_CATEGORY_STANDARD] = {0xa3cbf5, 0x2a5ea2},
    [FG_CATEGORY_LIBC] = {0x5fb8a5, 0x17694d},      [FG_CATEGORY_LIBRARY] = {0xa394ee, 0x7557d6},
    [FG_CATEGORY_ALLOCATOR] = {0xf8de6b, 0x6c5515}, [FG_CATEGORY_UNNAMED] = {0xc5c5c5, 0x66696e},
    [FG_CATEGORY_SYNTHETIC] = {0xeceae6, 0x2e333c}, [FG_CATEGORY_KERNEL] = {0xe2766f, 0x7c2631},
    [FG_CATEGORY_JITTED] = {0xbfdf9a, 0x4b8145},    [FG_CATEGORY_SCRIPT] = {0xf890d0, 0xa82880},
};

static const fg_color backgrounds[FG_THEME_COUNT] = {0xffffff, 0x14161a};

// A language's palette tells its own code from its runtime's by the names.
typedef struct {
    const char *glob, *palette;
} hue_rule;

// Frames take a colour between the two ends, by their name.
struct fg_palette {
    const char *name;
    fg_color from, to;     // both 0 to colour by category, or by rules
    const hue_rule *rules; // the first that matches holds; the last matches all
};

static const hue_rule java_hues[] = {
    {"*/*", "green"}, {"*:::*", "green"}, {"*::*", "yellow"}, {"*", "red"}};
static const hue_rule js_hues[] = {
    {"*::*", "yellow"}, {"*.js*", "green"}, {"*:*", "aqua"}, {"*", "red"}};
static const hue_rule perl_hues[] = {
    {"*::*", "yellow"}, {"*Perl*", "green"}, {"*.pl*", "green"}, {"*", "red"}};
static const hue_rule python_hues[] = {{"*-packages*", "aqua"},
                                       {"*python*/*", "yellow"},
                                       {"*<built-in*", "yellow"},
                                       {"*<frozen*", "yellow"},
                                       {"*", "red"}};
static const hue_rule rust_hues[] = {
    {"std::*", "orange"},   {"<std::*", "orange"},   {"core::*", "orange"}, {"<core::*", "orange"},
    {"alloc::*", "orange"}, {"<alloc::*", "orange"}, {"*::*", "aqua"},      {"*", "yellow"}};

static const fg_palette palettes[] = {
    {.name = "category"},
    {"java", .rules = java_hues},
    {"js", .rules = js_hues},
    {"perl", .rules = perl_hues},
    {"python", .rules = python_hues},
    {"rust", .rules = rust_hues},
    {"hot", 0xf2603c, 0xf9cf45, NULL},
    {"mem", 0x3fbf6b, 0xa9e36a, NULL},
    {"io", 0x8a90ee, 0xa9c8f5, NULL},
    {"wakeup", 0x55c2cf, 0xa5e8e0, NULL},
    {"chain", 0x7f9df0, 0x8fdfe0, NULL},
    {"red", 0xee5f5f, 0xf7a29a, NULL},
    {"green", 0x4fc25f, 0xa4e59a, NULL},
    {"blue", 0x6f9bf2, 0xaecbfa, NULL},
    {"aqua", 0x45c4c4, 0x9fe8e4, NULL},
    {"yellow", 0xdcc233, 0xf6ea86, NULL},
    {"purple", 0xbb7ae6, 0xdfb4f5, NULL},
    {"orange", 0xf28a2b, 0xfbc276, NULL},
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
    return palette && (palette->from || palette->rules) ? palette : NULL;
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

static const char *hue_of(const fg_captions *frames, size_t row, const hue_rule *rule)
{
    const fg_caption *frame = &frames->rows.items[row];
    if (frame->category == FG_CATEGORY_KERNEL)
        return "orange";
    if (frame->category == FG_CATEGORY_JITTED)
        return "green";
    if (frame->is_inlined && rule == java_hues)
        return "aqua";
    while (!fg_text_matches_glob(rule->glob, fg_captions_name(frames, row, FG_NAME_FULL)))
        rule++;
    return rule->palette;
}

fg_color fg_colors_of_shade(const fg_captions *frames, size_t row, const fg_palette *palette,
                            unsigned shade)
{
    if (palette->rules)
        palette = find_palette(hue_of(frames, row, palette->rules));
    return blend(palette->from, palette->to, shade);
}

fg_color fg_colors_of_frame(const fg_captions *frames, size_t row, const fg_palette *palette,
                            fg_theme theme)
{
    const fg_caption *frame = &frames->rows.items[row];
    const char *name = fg_captions_name(frames, row, FG_NAME_NO_TEMPLATES);
    uint32_t hash = fg_hash_bytes(name, strlen(name));
    fg_color color = blend(category_colors[frame->category][theme], backgrounds[theme], hash % 13);
    if (palette && row) {
        color = fg_colors_of_shade(frames, row, palette, hash % 101);
        color = theme == FG_THEME_DARK ? blend(color, backgrounds[theme], 52) : color;
    }
    return frame->is_inlined ? blend(color, backgrounds[theme], 32) : color;
}

fg_color fg_colors_of_share(double share)
{
    return blend(0xfdeee4, 0xf2503c, (unsigned)(100 * sqrt(share)));
}

bool fg_colors_parse(const char *text, fg_color *color)
{
    if (*text == '#') {
        *color = (fg_color)strtoul(text + 1, NULL, 16);
        return strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6;
    }
    if (!fg_text_starts_with(text, "rgb("))
        return false;
    text += strlen("rgb(");
    *color = 0;
    for (const char *separator = ",,)"; *separator; separator++) {
        char *end = NULL;
        unsigned long channel = strtoul(text, &end, 10);
        if (end == text || channel > 0xff || *end != *separator)
            return false;
        *color = *color << 8 | (fg_color)channel;
        text = end + 1;
    }
    return !*text;
}

bool fg_colors_background(const char *text, fg_color ends[2])
{
    static const struct {
        const char *name;
        fg_color bottom;
    } tints[] = {{"yellow", 0xf6efc0},
                 {"blue", 0xd9e4fa},
                 {"green", 0xd9f2dc},
                 {"grey", 0xe3e3e3},
                 {"gray", 0xe3e3e3}};
    for (size_t i = 0; i < FG_COUNT_OF(tints); i++) {
        if (fg_text_equal(text, tints[i].name)) {
            ends[0] = blend(tints[i].bottom, 0xffffff, 80);
            ends[1] = tints[i].bottom;
            return true;
        }
    }
    return fg_colors_parse(text, &ends[0]) && fg_colors_parse(text, &ends[1]);
}

bool fg_colors_is_dark(fg_color color)
{
    return 3 * (color >> 16) + 6 * (color >> 8 & 0xff) + (color & 0xff) < 10 * 0x78;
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
