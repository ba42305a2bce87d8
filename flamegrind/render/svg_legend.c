#include "render/svg_legend.h"

#include <string.h>

typedef struct {
    const char *text;
    fg_color color;
    const char *style; // the class that such a box has
} legend_entry;

typedef FG_ARRAY(legend_entry) legend;

static void choose_entries(const fg_svg_image *svg, legend *entries)
{
    if (svg->drawing->diff) {
        static const legend_entry changes[] = {{"Removed", 0, "removed"},
                                               {"Less", 0, ""},
                                               {"Same", 0, ""},
                                               {"More", 0, ""},
                                               {"New", 0, "new"}};
        for (int i = 0; i < (int)FG_COUNT_OF(changes); i++) {
            FG_PUSH(entries, changes[i]);
            FG_LAST(entries).color =
                fg_colors_of_change((i - 2) * FG_CHANGE_STEPS / 2, FG_THEME_LIGHT);
        }
        return;
    }
    bool shows_categories =
        !svg->palette && !svg->options->colors_by_width && !svg->options->kept_colors;
    bool is_present[FG_CATEGORY_COUNT] = {0}, has_inlined = false;
    for (size_t row = 1; shows_categories && row < svg->layout.frames.rows.count; row++) {
        is_present[svg->layout.frames.rows.items[row].category] = true;
        has_inlined |= svg->layout.frames.rows.items[row].is_inlined;
    }
    for (fg_category category = 0; category < FG_CATEGORY_COUNT; category++)
        if (is_present[category])
            FG_PUSH(entries, (legend_entry){fg_category_spellings[category].title,
                                            fg_colors_of_category(category, FG_THEME_LIGHT), ""});
    if (has_inlined)
        FG_PUSH(entries, (legend_entry){"Inlined: paler, in italics", 0xffffff, "inlined"});
}

double fg_svg_legend_place(fg_svg_image *svg, double top, bool writes)
{
    legend entries = {0};
    choose_entries(svg, &entries);
    double swatch = svg->font_size * 0.9, gap = swatch + 4;
    double x = FG_SVG_MARGIN, y = top + (entries.count ? svg->line_height : 0);
    for (size_t i = 0; i < entries.count; i++) {
        legend_entry entry = entries.items[i];
        double width = gap + (double)strlen(entry.text) * svg->font_size * svg->font_width;
        if (x > FG_SVG_MARGIN && x + width > svg->width - FG_SVG_MARGIN) {
            x = FG_SVG_MARGIN;
            y += svg->line_height;
        }
        if (writes)
            fg_svg_image_print(
                svg,
                "<g class=\"legend %s\"><rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\""
                " fill=\"#%06x\"/><text x=\"%.0f\" y=\"%.0f\">%s</text></g>\n",
                entry.style, x, y - swatch + 1, swatch, swatch, entry.color, x + gap, y,
                entry.text);
        x += width + gap;
    }
    FG_RELEASE(&entries);
    return y - top;
}
