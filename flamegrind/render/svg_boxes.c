#include "render/svg_boxes.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "base/hash.h"
#include "base/hosted/text_width.h"
#include "base/text.h"
#include "render/escape.h"
#include "render/svg_text.h"

typedef struct {
    const fg_box *box;
    size_t row; // of the captions
    const char *spelling;
    fg_attribute_list attributes;
    double x, y, width;
    uint64_t chance; // differs from box to box and from run to run
} drawn_box;

static void write_name(fg_svg_image *svg, size_t row, double width)
{
    size_t columns = fg_svg_image_columns(svg, width - 2 * FG_SVG_PADDING, svg->frame_font_size);
    const char *name = NULL;
    for (fg_name_form form = FG_NAME_FULL; form < FG_NAME_FORMS; form++) {
        name = fg_captions_name(&svg->layout.frames, row, form);
        if (!name[fg_text_width_prefix_length(name, columns)])
            break;
    }
    fg_svg_image_write_cut(svg, name, columns);
}

static const char *style_of(const fg_svg_image *svg, const fg_box *box, size_t row)
{
    if (svg->drawing->diff && box->total.sides != (FG_IN_BEFORE | FG_IN_AFTER))
        return box->total.sides == FG_IN_AFTER ? " new" : " removed";
    return svg->layout.frames.rows.items[row].is_inlined ? " inlined" : "";
}

static fg_color own_color(const fg_svg_image *svg, const drawn_box *drawn)
{
    const fg_captions *frames = &svg->layout.frames;
    if (svg->options->colors_by_width)
        return fg_colors_of_share((double)drawn->box->total.width / svg->layout.whole);
    if (svg->options->is_random && svg->palette) {
        uint32_t hash = fg_hash_bytes((const char *)&drawn->chance, sizeof drawn->chance);
        return fg_colors_of_shade(frames, drawn->row, svg->palette, hash % 101);
    }
    return fg_colors_of_frame(frames, drawn->row, svg->palette, FG_THEME_LIGHT);
}

static fg_color color_of(const fg_svg_image *svg, const drawn_box *drawn)
{
    fg_amounts total = drawn->box->total;
    // Off-CPU tools put these frames between a kernel's, a program's and a waker's stack.
    if (fg_text_equal(drawn->spelling, "-") || fg_text_equal(drawn->spelling, "--"))
        return fg_colors_of_category(FG_CATEGORY_UNNAMED, FG_THEME_LIGHT);
    if (svg->drawing->diff)
        return fg_colors_of_change(fg_colors_change_step(total.before, total.after),
                                   FG_THEME_LIGHT);
    if (svg->options->kept_colors)
        return fg_palette_file_color(svg->options->kept_colors, drawn->spelling,
                                     own_color(svg, drawn));
    return own_color(svg, drawn);
}

static void write_attributes(fg_svg_image *svg, const drawn_box *drawn)
{
    const fg_box *box = drawn->box;
    const char *classes = fg_name_attributes_value(drawn->attributes, "class");
    fg_svg_image_print(svg, " class=\"frame%s%s%s", style_of(svg, box, drawn->row),
                       drawn->width > 2 ? "" : " thin", classes ? " " : "");
    fg_escape_markup(svg->output, classes ? classes : "");
    fg_svg_image_print(svg, "\" data-box=\"%zu %u %" PRIu64 " %" PRIu64, drawn->row, box->depth,
                       box->left, box->total.width);
    if (svg->drawing->diff)
        fg_svg_image_print(svg, " %" PRIu64 " %" PRIu64, box->total.before, box->total.after);
    fg_output_char(svg->output, '"');
    for (size_t i = 0; i < drawn->attributes.count; i++) {
        fg_attribute attribute = drawn->attributes.items[i];
        if (fg_text_equal(attribute.name, "class") || fg_text_equal(attribute.name, "title"))
            continue;
        fg_svg_image_print(svg, " %s%s=\"", fg_text_equal(attribute.name, "href") ? "xlink:" : "",
                           attribute.name);
        fg_escape_markup(svg->output, attribute.value);
        fg_output_char(svg->output, '"');
    }
}

static void write_tooltip(fg_svg_image *svg, const drawn_box *drawn)
{
    const char *chosen = fg_name_attributes_value(drawn->attributes, "title");
    svg->scratch.count = 0;
    if (!chosen)
        fg_svg_text_tooltip(svg, drawn->box, &svg->scratch);
    fg_output_text(svg->output, "><title>");
    fg_escape_markup(svg->output, chosen ? chosen : svg->scratch.items);
    fg_output_text(svg->output, "</title>");
}

static void write_box(fg_svg_image *svg, const drawn_box *drawn)
{
    bool is_link = fg_name_attributes_value(drawn->attributes, "href");
    fg_output_text(svg->output, is_link ? "<a" : "<g");
    write_attributes(svg, drawn);
    if (is_link && !fg_name_attributes_value(drawn->attributes, "target"))
        fg_output_text(svg->output, " target=\"_top\""); // and not inside an <object>
    write_tooltip(svg, drawn);
    fg_svg_image_print(svg,
                       "<rect x=\"%.1f\" y=\"%.10g\" width=\"%.1f\" height=\"%u\" fill=\"#%06x\"/>"
                       "<text x=\"%.1f\" y=\"%.1f\">",
                       drawn->x, drawn->y, drawn->width, svg->frame_height - 1,
                       color_of(svg, drawn), drawn->x + FG_SVG_PADDING,
                       drawn->y + (svg->frame_height - 1) / 2.0 + svg->frame_font_size * 0.35);
    write_name(svg, drawn->row, drawn->width);
    fg_output_text(svg->output, is_link ? "</text></a>\n" : "</text></g>\n");
}

// It is the edges that are rounded, so that neighbours meet.
static double edge_at(const fg_svg_image *svg, double position)
{
    double scale = (svg->width - 2 * FG_SVG_MARGIN) / svg->layout.whole;
    return (double)(nearbyintl((FG_SVG_MARGIN + position * scale) * 10.0L) / 10);
}

void fg_svg_boxes_write(fg_svg_image *svg)
{
    const fg_layout *layout = &svg->layout;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fg_chars spelling = {0};
    for (size_t i = 0; i < layout->order.count; i++) {
        const fg_box *box = &layout->boxes.items[layout->order.items[i]];
        spelling.count = 0;
        fg_boxes_spell(svg->drawing->profile->symbols, box->function, &spelling);
        uint32_t level = svg->drawing->options->inverted ? box->depth : layout->depth - box->depth;
        drawn_box drawn = {.box = box,
                           .row = layout->frames.row_of[box->function],
                           .spelling = spelling.items,
                           .x = edge_at(svg, (double)box->left),
                           .y = svg->top + (double)level * svg->frame_height,
                           .chance = (uint64_t)now.tv_nsec << 32 | i};
        drawn.width =
            edge_at(svg, i ? (double)(box->left + box->total.width) : layout->whole) - drawn.x;
        if (svg->options->attributes)
            drawn.attributes = fg_name_attributes_of(svg->options->attributes, spelling.items);
        write_box(svg, &drawn);
    }
    FG_RELEASE(&spelling);
}
