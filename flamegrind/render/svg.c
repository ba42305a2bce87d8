// From the top: the title, the heading's lines, the boxes, a bar of two lines for what the script
// says, any of the heading's lines that found no room above, and the legend.
#include "render/svg.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/escape.h"
#include "render/layout.h"
#include "render/script_data.h"
#include "render/svg_boxes.h"
#include "render/svg_legend.h"
#include "render/svg_text.h"
#include "render/xml_encoding.h"

#include "render/svg_assets.inc"

enum { THIN_ROW = 3, FONT_SIZE = 11, FLAMEGRAPH_PL_FONT_SIZE = 12, TITLE_GAIN = 4 }; // pixels
static const double default_min_width = 0.1;
static const double monospaced_width = 0.603;

typedef struct {
    fg_svg_lines lines;
    size_t lines_above;        // the boxes
    double title_y, line_step; // of those above
} heading;

static void write_line(fg_svg_image *svg, const fg_svg_line *line, double y)
{
    fg_svg_image_print(svg, "<text class=\"%s\" x=\"%d\" y=\"%.0f\">",
                       line->is_warning ? "warning" : "note", FG_SVG_MARGIN, y);
    fg_escape_markup(svg->output, line->text.items);
    fg_output_text(svg->output, "</text>\n");
}

static double bar_bottom(const fg_svg_image *svg)
{
    return svg->bottom + 2 * svg->line_height + 4;
}

static void write_heading(fg_svg_image *svg, const heading *head)
{
    const char *title = fg_drawing_title(svg->drawing);
    double size = svg->font_size + TITLE_GAIN;
    fg_chars printable = {0};
    fg_text_append_printable(&printable, title, strlen(title));
    fg_svg_image_print(svg, "<text id=\"title\" x=\"%d\" y=\"%.0f\" font-size=\"%g\">",
                       FG_SVG_MARGIN, head->title_y, size);
    fg_svg_image_write_cut(svg, printable.items,
                           fg_svg_image_columns(svg, svg->width - 2 * FG_SVG_MARGIN, size));
    fg_output_text(svg->output, "</text>\n");
    FG_RELEASE(&printable);
    for (size_t i = 0; i < head->lines.count; i++)
        write_line(svg, &head->lines.items[i],
                   i < head->lines_above
                       ? head->title_y + (double)(i + 1) * head->line_step
                       : bar_bottom(svg) + (double)(i + 1 - head->lines_above) * svg->line_height);
}

static void write_omissions(fg_svg_image *svg, fg_layout_limits limits)
{
    double pixels = svg->layout.least_width * limits.room / svg->layout.whole;
    if (!svg->layout.boxes.items[0].total.width)
        fg_output_text(svg->output, "There is nothing to draw: the total is 0.");
    else if (svg->layout.rows_cut)
        fg_svg_image_print(
            svg,
            "Not drawn: frames under %.3g px, and %u more rows with none of %d px. --minwidth=0 "
            "draws all.",
            pixels, svg->layout.rows_cut, THIN_ROW);
    else if (svg->layout.has_omitted && pixels > 0)
        fg_svg_image_print(svg, "Frames narrower than %.3g px are not drawn.", pixels);
}

// The script keeps the bar in the window, and only then gives it a background.
static void write_bar(fg_svg_image *svg, fg_layout_limits limits)
{
    const fg_image_options *options = svg->options;
    double second_line = 2 * svg->line_height - 2;
    fg_svg_image_print(
        svg,
        "<g id=\"bar\" transform=\"translate(0 %.0f)\"><rect id=\"backing\" width=\"%u\""
        " height=\"%.0f\" fill=\"#%06x\"/>\n<text id=\"status\" class=\"note\" x=\"%d\" "
        "y=\"%.0f\"></text>\n"
        "<text id=\"reset\" class=\"button\" y=\"%.0f\"></text><text id=\"search\" "
        "class=\"button\" y=\"%.0f\"></text>\n"
        "<text id=\"omitted\" class=\"note\" x=\"%d\" y=\"%.0f\">",
        svg->bottom, svg->width, bar_bottom(svg) - svg->bottom,
        options->has_background ? options->background[1] : 0xffffff, FG_SVG_MARGIN,
        svg->line_height - 1, second_line, second_line, FG_SVG_MARGIN, second_line);
    write_omissions(svg, limits);
    fg_output_text(svg->output, "</text></g>\n");
}

static void write_real(fg_script_data *data, const char *key, double value)
{
    fg_chars text = {0};
    fg_chars_format(&text, "%.17g", value);
    fg_data_text(data, key, text.items);
    FG_RELEASE(&text);
}

static void write_script(fg_svg_image *svg)
{
    const fg_drawing *drawing = svg->drawing;
    fg_script_data data = {.output = svg->output};
    fg_output_text(svg->output, "<metadata id=\"data\">");
    fg_data_open(&data, NULL, '{');
    fg_data_number(&data, "margin", FG_SVG_MARGIN);
    fg_data_number(&data, "padding", FG_SVG_PADDING);
    fg_data_number(&data, "width", svg->width);
    write_real(&data, "barTop", round(svg->bottom));
    write_real(&data, "columnWidth", svg->frame_font_size * svg->font_width);
    write_real(&data, "whole", svg->layout.whole);
    write_real(&data, "multiplier", svg->multiplier);
    fg_data_number(&data, "decimals", svg->decimals);
    fg_data_text(&data, "unit", fg_drawing_unit(drawing, drawing->metric));
    fg_data_text(&data, "nameType", svg->options->name_type);
    fg_data_flag(&data, "isDiff", drawing->diff);
    fg_data_flag(&data, "hasOmitted", svg->layout.has_omitted);
    fg_data_open(&data, "names", '[');
    for (size_t row = 0; row < svg->layout.frames.rows.count; row++)
        fg_data_names(&data, NULL, &svg->layout.frames, row);
    fg_data_close(&data, ']');
    fg_data_close(&data, '}');
    // It is escaped, since a CDATA section could not hold what another encoding lacks.
    fg_output_text(svg->output, "</metadata>\n<script>\n\"use strict\";\n");
    for (const char *next = image_script; *next; next++) {
        if (fg_text_is_one_of(*next, "<>&"))
            fg_escape_markup(svg->output, (char[]){*next, '\0'});
        else
            fg_output_char(svg->output, *next);
    }
    fg_output_text(svg->output, "</script>\n");
}

static void write_style(fg_svg_image *svg)
{
    const fg_image_options *options = svg->options;
    fg_chosen_color text = options->text_color, match = options->search_color;
    if (!text.is_chosen && options->has_background && fg_colors_is_dark(options->background[0]))
        text = (fg_chosen_color){0xf0f0f0, true};
    fg_svg_image_print(svg, "<style>\n%s", image_style);
    if (text.is_chosen)
        fg_svg_image_print(svg, "#title, .note, .warning, .button, .legend text { fill: #%06x; }\n",
                           text.value);
    if (match.is_chosen)
        fg_svg_image_print(svg, ".match rect { fill: #%06x; }\n.match text { fill: %s; }\n",
                           match.value, fg_colors_is_dark(match.value) ? "white" : "black");
    fg_output_text(svg->output, "</style>\n");
    if (options->has_background)
        fg_svg_image_print(
            svg,
            "<linearGradient id=\"background\" x2=\"0\" y2=\"1\"><stop stop-color=\"#%06x\"/>"
            "<stop offset=\"1\" stop-color=\"#%06x\"/></linearGradient>\n",
            options->background[0], options->background[1]);
    fg_svg_image_print(svg, "<rect width=\"100%%\" height=\"100%%\" fill=\"%s\"/>\n",
                       options->has_background ? "url(#background)" : "#ffffff");
}

// A box has its true width, and an outline in the background's colour sets it off from the next.
static void write_frames(fg_svg_image *svg)
{
    const fg_image_options *options = svg->options;
    fg_color gap = options->has_background ? options->background[0] : 0xffffff;
    fg_svg_image_print(
        svg, "<g id=\"frames\"%s font-size=\"%g\" stroke=\"#%06x\" stroke-width=\"0.5\">\n",
        options->stroke_color.is_chosen ? "" : " class=\"plain\"", svg->frame_font_size,
        options->stroke_color.is_chosen ? options->stroke_color.value : gap);
    if (svg->layout.boxes.items[0].total.width)
        fg_svg_boxes_write(svg);
    fg_output_text(svg->output, "</g>\n");
}

static void write_image(fg_svg_image *svg, const heading *head, fg_layout_limits limits)
{
    const fg_image_options *options = svg->options;
    double legend_top =
        bar_bottom(svg) + (double)(head->lines.count - head->lines_above) * svg->line_height;
    double height = legend_top + fg_svg_legend_place(svg, legend_top, false) + FG_SVG_MARGIN;
    fg_svg_image_print(
        svg,
        "<?xml version=\"1.0\" encoding=\"%s\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\""
        " width=\"%u\" height=\"%.0f\" viewBox=\"0 0 %u %.0f\" font-size=\"%g\" font-family=\"",
        options->encoding ? options->encoding : "UTF-8", svg->width, height, svg->width, height,
        svg->font_size);
    fg_escape_markup(svg->output, options->font_family
                                      ? options->font_family
                                      : "DejaVu Sans Mono, Menlo, Consolas, monospace");
    fg_output_text(svg->output, "\">\n");
    if (options->notes) {
        fg_output_text(svg->output, "<!-- NOTES: ");
        fg_escape_comment(svg->output, options->notes);
        fg_output_text(svg->output, " -->\n");
    }
    write_style(svg);
    write_heading(svg, head);
    write_frames(svg);
    fg_svg_legend_place(svg, legend_top, true);
    write_bar(svg, limits);
    if (!options->without_script)
        write_script(svg);
    fg_output_text(svg->output, "</svg>\n");
}

// For folded text the boxes start where flamegraph.pl's do, however long the heading is.
static heading place_heading(fg_svg_image *svg, double room)
{
    const fg_render_options *options = svg->drawing->options;
    heading head = {fg_svg_text_heading(svg, fg_svg_image_columns(svg, room, svg->font_size)), 0,
                    2 * svg->font_size + 2, svg->line_height};
    head.lines_above = head.lines.count;
    svg->top = round(head.title_y + (double)(head.lines.count + 1) * svg->line_height - 4);
    if (svg->options->is_of_folded_text) {
        double unit = svg->options->font_size ? svg->font_size : FLAMEGRAPH_PL_FONT_SIZE;
        bool is_taller = options->subtitle && *options->subtitle && !options->inverted;
        head.lines_above = FG_MIN(head.lines.count, is_taller ? 2U : 1U);
        while (head.lines_above < head.lines.count && head.lines.items[head.lines_above].continues)
            head.lines_above--;
        head.title_y = (is_taller ? 1.6 : 1.35) * unit;
        head.line_step = (is_taller ? 1.4 : 1.2) * unit;
        svg->top = (is_taller ? 5 : 3) * unit + !options->inverted;
    }
    svg->bottom = svg->top + (svg->layout.depth + 1.0) * svg->frame_height;
    return head;
}

// With a factor, one unit of the input is shown to four digits where 64 bits have room for that.
static void choose_decimals(fg_svg_image *svg)
{
    double factor = svg->options->factor ? svg->options->factor : 1;
    double largest = FG_MAX(svg->layout.whole, (double)svg->layout.boxes.items[0].total.before);
    largest = FG_MAX(largest, (double)svg->layout.boxes.items[0].total.after);
    svg->decimals = svg->drawing->metric->decimals;
    svg->multiplier = factor;
    if (factor == 1)
        return;
    for (; svg->decimals < FG_MAX_DECIMALS && svg->multiplier < 1e3 &&
           largest * svg->multiplier < 1e14;
         svg->decimals++)
        svg->multiplier *= 10;
    for (; svg->decimals && largest * svg->multiplier >= FG_LARGEST_MULTIPLE; svg->decimals--)
        svg->multiplier /= 10;
}

static void write_utf8(const fg_drawing *drawing, fg_output *output)
{
    const fg_render_options *options = drawing->options;
    const fg_image_options *image = &options->image;
    fg_svg_image svg = {
        .drawing = drawing,
        .options = image,
        .palette = fg_colors_palette(options->colors),
        .width = options->width ? options->width : FG_RENDER_WIDTH,
        .frame_height = options->frame_height ? options->frame_height : FG_RENDER_FRAME_HEIGHT,
        .font_size = image->font_size ? image->font_size : FONT_SIZE,
        .font_width = image->font_width ? image->font_width : monospaced_width,
        .output = output,
    };
    svg.frame_font_size =
        image->font_size ? svg.font_size : FG_MIN(svg.font_size, svg.frame_height - 1.0);
    svg.line_height = round(svg.font_size * 1.45);
    fg_layout_limits limits = {
        .room = svg.width - 2 * FG_SVG_MARGIN,
        .min_width = options->has_min_width ? options->min_width : default_min_width,
        .thin_row = options->has_min_width || image->is_of_folded_text ? 0 : THIN_ROW,
    };
    svg.layout = fg_layout_create(drawing, limits);
    choose_decimals(&svg);
    heading head = place_heading(&svg, limits.room);
    write_image(&svg, &head, limits);
    fg_svg_text_release(&head.lines);
    fg_layout_release(&svg.layout);
    FG_RELEASE(&svg.scratch);
}

void fg_svg_write(const fg_drawing *drawing, fg_output *output)
{
    const char *encoding = drawing->options->image.encoding;
    if (!encoding) {
        write_utf8(drawing, output);
        return;
    }
    fg_chars document = {0};
    fg_output utf8 = fg_output_open_chars(&document);
    write_utf8(drawing, &utf8);
    fg_output_close(&utf8);
    fg_xml_encoding_write(output, document, encoding);
    FG_RELEASE(&document);
}
