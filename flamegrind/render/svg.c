#include "render/svg.h"

#include <string.h>

#include "base/hosted/messages.h"
#include "base/text.h"
#include "render/escape.h"
#include "render/script_data.h"
#include "render/svg_text.h"

#include "base/hosted/text_width.h"
#include "render/svg_assets.inc"

enum { MARGIN = 10, PADDING = 3 };
enum { THIN_ROW = 3 }; // pixels
enum { TITLE_HEIGHT = 32, LINE_HEIGHT = 16, FONT_SIZE = 11, TITLE_FONT_SIZE = 15 };
static const double default_min_width = 0.1;
static const double column_width = 0.603; // of a monospaced font, as a share of its size

typedef struct {
    const char *label;
    fg_color color;
    const char *style; // the class that such a box has
} legend_entry;

typedef struct {
    const fg_drawing *drawing;
    const fg_palette *palette;
    fg_layout layout;
    fg_svg_lines heading;
    FG_ARRAY(legend_entry) legend;
    unsigned width, frame_height, font_size;
    double top, bottom, height; // of the boxes, and of the image
    fg_output *output;
    fg_chars scratch;
} image;

static void FG_PRINTF(2) print(image *svg, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    svg->scratch.count = 0;
    fg_chars_format_list(&svg->scratch, format, arguments);
    va_end(arguments);
    fg_output_bytes(svg->output, svg->scratch.items, svg->scratch.count);
}

static size_t columns_in(double width, unsigned font_size)
{
    return width > 0 ? (size_t)(width / (font_size * column_width)) : 0;
}

static void write_cut(image *svg, const char *text, size_t columns)
{
    bool fits = !text[fg_text_width_prefix_length(text, columns)];
    if (!fits && columns < 3)
        return;
    svg->scratch.count = 0;
    fg_chars_append(&svg->scratch, text, fg_text_width_prefix_length(text, columns - !fits));
    fg_chars_append_text(&svg->scratch, fits ? "" : "…");
    fg_escape_markup(svg->output, svg->scratch.items);
}

static void write_label(image *svg, size_t row, double width)
{
    size_t columns = columns_in(width - 2 * PADDING, svg->font_size);
    const char *name = NULL;
    for (fg_name_form form = FG_NAME_FULL; form < FG_NAME_FORMS; form++) {
        name = fg_captions_name(&svg->layout.frames, row, form);
        if (!name[fg_text_width_prefix_length(name, columns)])
            break;
    }
    write_cut(svg, name, columns);
}

static const char *style_of(const image *svg, const fg_box *box, size_t row)
{
    if (svg->drawing->diff && box->total.sides != (FG_IN_BEFORE | FG_IN_AFTER))
        return box->total.sides == FG_IN_AFTER ? " new" : " removed";
    return svg->layout.frames.rows.items[row].is_inlined ? " inlined" : "";
}

static fg_color color_of(const image *svg, const fg_box *box, size_t row)
{
    if (!svg->drawing->diff)
        return fg_colors_of_frame(&svg->layout.frames, row, svg->palette, FG_THEME_LIGHT);
    return fg_colors_of_change(fg_colors_change_step(box->total.before, box->total.after),
                               FG_THEME_LIGHT);
}

static void write_box(image *svg, const fg_box *box)
{
    const fg_layout *layout = &svg->layout;
    size_t row = layout->frames.row_of[box->function];
    double scale = (svg->width - 2 * MARGIN) / (double)layout->boxes.items[0].total.width;
    double x = MARGIN + (double)box->left * scale, width = (double)box->total.width * scale;
    uint32_t level = svg->drawing->options->inverted ? box->depth : layout->depth - box->depth;
    double y = svg->top + (double)level * svg->frame_height;

    print(svg, "<g class=\"frame%s\" data-box=\"%zu %u %llu %llu\"><title>",
          style_of(svg, box, row), row, box->depth, (unsigned long long)box->left,
          (unsigned long long)box->total.width);
    fg_escape_markup(svg->output, fg_captions_name(&layout->frames, row, FG_NAME_FULL));
    svg->scratch.count = 0;
    if (layout->frames.rows.items[row].is_inlined)
        fg_chars_append_text(&svg->scratch, " [inlined]");
    fg_svg_text_tooltip(svg->drawing, layout, box, &svg->scratch);
    fg_escape_markup(svg->output, svg->scratch.items);
    print(svg,
          "</title><rect x=\"%.2f\" y=\"%.0f\" width=\"%.2f\" height=\"%u\" fill=\"#%06x\"/>"
          "<text x=\"%.2f\" y=\"%.1f\">",
          x, y, width > 2 ? width - 0.5 : width, svg->frame_height - 1, color_of(svg, box, row),
          x + PADDING, y + (svg->frame_height - 1) / 2.0 + svg->font_size * 0.35);
    write_label(svg, row, width);
    fg_output_text(svg->output, "</text></g>\n");
}

static void choose_legend(image *svg)
{
    if (svg->drawing->diff) {
        static const legend_entry changes[] = {{"Removed", 0, "removed"},
                                               {"Less", 0, ""},
                                               {"Same", 0, ""},
                                               {"More", 0, ""},
                                               {"New", 0, "new"}};
        for (int i = 0; i < (int)FG_COUNT_OF(changes); i++) {
            FG_PUSH(&svg->legend, changes[i]);
            FG_LAST(&svg->legend).color =
                fg_colors_of_change((i - 2) * FG_CHANGE_STEPS / 2, FG_THEME_LIGHT);
        }
        return;
    }
    bool is_present[FG_CATEGORY_COUNT] = {0}, has_inlined = false;
    for (size_t row = 1; !svg->palette && row < svg->layout.frames.rows.count; row++) {
        is_present[svg->layout.frames.rows.items[row].category] = true;
        has_inlined |= svg->layout.frames.rows.items[row].is_inlined;
    }
    for (fg_category category = 0; category < FG_CATEGORY_COUNT; category++)
        if (is_present[category])
            FG_PUSH(&svg->legend,
                    (legend_entry){fg_category_spellings[category].label,
                                   fg_colors_of_category(category, FG_THEME_LIGHT), ""});
    if (has_inlined)
        FG_PUSH(&svg->legend, (legend_entry){"Inlined: paler, in italics", 0xffffff, "inlined"});
}

// Returns the baseline of the legend's last line. It is measured before it is written.
static double place_legend(image *svg, bool writes)
{
    enum { SWATCH = 10, GAP = 14 };
    double x = MARGIN, y = svg->bottom + 2 * LINE_HEIGHT + 4;
    for (size_t i = 0; i < svg->legend.count; i++) {
        legend_entry entry = svg->legend.items[i];
        double width = GAP + (double)strlen(entry.label) * FONT_SIZE * column_width;
        if (x > MARGIN && x + width > svg->width - MARGIN) {
            x = MARGIN;
            y += LINE_HEIGHT;
        }
        if (writes)
            print(svg,
                  "<g class=\"legend %s\"><rect x=\"%.0f\" y=\"%.0f\" width=\"%d\" height=\"%d\""
                  " fill=\"#%06x\"/><text x=\"%.0f\" y=\"%.0f\">%s</text></g>\n",
                  entry.style, x, y - SWATCH + 1, SWATCH, SWATCH, entry.color, x + GAP, y,
                  entry.label);
        x += width + GAP;
    }
    return y;
}

static void write_heading(image *svg)
{
    enum { BUTTONS_WIDTH = 140 };
    const char *title = fg_drawing_title(svg->drawing);
    fg_chars printable = {0};
    fg_text_append_printable(&printable, title, strlen(title));
    print(svg, "<text id=\"title\" x=\"%d\" y=\"22\" font-size=\"%d\">", MARGIN, TITLE_FONT_SIZE);
    write_cut(svg, printable.items,
              columns_in((double)svg->width - 2 * MARGIN - BUTTONS_WIDTH, TITLE_FONT_SIZE));
    FG_RELEASE(&printable);
    print(svg,
          "</text>\n<text id=\"reset\" class=\"button\" x=\"%u\" y=\"22\"></text>"
          "<text id=\"search\" class=\"button\" x=\"%u\" y=\"22\"></text>\n",
          svg->width - MARGIN - 60, svg->width - MARGIN);
    for (size_t i = 0; i < svg->heading.count; i++) {
        print(svg, "<text class=\"%s\" x=\"%d\" y=\"%zu\">",
              svg->heading.items[i].is_warning ? "warning" : "note", MARGIN,
              TITLE_HEIGHT + 8 + i * LINE_HEIGHT);
        fg_escape_markup(svg->output, svg->heading.items[i].text.items);
        fg_output_text(svg->output, "</text>\n");
    }
}

static void write_script(image *svg)
{
    const fg_drawing *drawing = svg->drawing;
    fg_script_data data = {.output = svg->output};
    fg_output_text(svg->output, "<metadata id=\"data\">");
    fg_data_open(&data, NULL, '{');
    fg_data_number(&data, "margin", MARGIN);
    fg_data_number(&data, "padding", PADDING);
    fg_data_number(&data, "width", svg->width);
    fg_data_number(&data, "fontSize", svg->font_size);
    fg_data_number(&data, "decimals", drawing->metric->decimals);
    fg_data_text(&data, "unit", drawing->diff ? "" : fg_drawing_unit(drawing, drawing->metric));
    fg_data_flag(&data, "hasOmitted", svg->layout.has_omitted);
    fg_data_open(&data, "names", '[');
    for (size_t row = 0; row < svg->layout.frames.rows.count; row++)
        fg_data_names(&data, NULL, &svg->layout.frames, row);
    fg_data_close(&data, ']');
    fg_data_close(&data, '}');
    fg_output_text(svg->output, "</metadata>\n<script><![CDATA[\n\"use strict\";\n");
    fg_output_text(svg->output, image_script);
    fg_output_text(svg->output, "]]></script>\n");
}

static void write_image(image *svg, double min_width)
{
    print(svg,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%.0f\""
          " viewBox=\"0 0 %u %.0f\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\""
          " font-size=\"%d\">\n<style>\n%s</style>\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
          svg->width, svg->height, svg->width, svg->height, FONT_SIZE, image_style);
    write_heading(svg);
    print(svg, "<g id=\"frames\" font-size=\"%u\">\n", svg->font_size);
    bool is_empty = !svg->layout.boxes.items[0].total.width;
    for (size_t i = 0; !is_empty && i < svg->layout.order.count; i++)
        write_box(svg, &svg->layout.boxes.items[svg->layout.order.items[i]]);
    print(svg, "</g>\n<text id=\"status\" class=\"note\" x=\"%d\" y=\"%.0f\">", MARGIN,
          svg->bottom + LINE_HEIGHT);
    if (is_empty)
        fg_output_text(svg->output, "There is nothing to draw: the total is 0.");
    if (svg->layout.rows_cut)
        print(svg,
              "Not drawn: frames under %.3g px, and %u more rows with none of %d px. --minwidth=0 "
              "draws all.",
              min_width, svg->layout.rows_cut, THIN_ROW);
    else if (svg->layout.has_omitted)
        print(svg, "Frames narrower than %.3g px are not drawn.", min_width);
    fg_output_text(svg->output, "</text>\n");
    place_legend(svg, true);
    write_script(svg);
    fg_output_text(svg->output, "</svg>\n");
}

void fg_svg_write(const fg_drawing *drawing, fg_output *output)
{
    const fg_render_options *options = drawing->options;
    image svg = {.drawing = drawing, .palette = fg_colors_palette(options->colors)};
    svg.output = output;
    svg.width = options->width ? options->width : FG_RENDER_WIDTH;
    svg.frame_height = options->frame_height ? options->frame_height : FG_RENDER_FRAME_HEIGHT;
    svg.font_size = FG_MIN((unsigned)FONT_SIZE, svg.frame_height - 1);
    double room = svg.width - 2 * MARGIN;
    double min_width = options->has_min_width ? options->min_width : default_min_width;
    if (options->min_width_is_percent)
        min_width *= room / 100;

    svg.layout =
        fg_layout_create(drawing, min_width / room, options->has_min_width ? 0 : THIN_ROW / room);
    svg.heading = fg_svg_text_heading(drawing, &svg.layout, columns_in(room, FONT_SIZE));
    svg.top = TITLE_HEIGHT + 4 + (double)svg.heading.count * LINE_HEIGHT;
    svg.bottom = svg.top + (svg.layout.depth + 1.0) * svg.frame_height;
    choose_legend(&svg);
    svg.height = place_legend(&svg, false) + MARGIN;
    write_image(&svg, min_width);

    fg_svg_text_release(&svg.heading);
    fg_layout_release(&svg.layout);
    FG_RELEASE(&svg.legend);
    FG_RELEASE(&svg.scratch);
}
