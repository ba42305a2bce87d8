#include "cli/render_options.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/report_output.h"
#include "render/xml_encoding.h"

static bool is_within(const char *option, uint64_t value, unsigned least, unsigned most)
{
    if (value < least || value > most)
        fg_print_error("--%s must be from %u to %u pixels", option, least, most);
    return value >= least && value <= most;
}

static bool parse_min_width(const char *text, fg_render_options *options)
{
    char *end = NULL;
    options->has_min_width = true;
    options->min_width = strtod(text, &end);
    options->min_width_is_percent = *end == '%';
    bool is_valid = end > text && !end[options->min_width_is_percent] &&
                    isfinite(options->min_width) && options->min_width >= 0;
    if (!is_valid)
        fg_print_error("--minwidth takes pixels or a share, such as 0.5 or 1%%, not '%s'", text);
    return is_valid;
}

static fg_render_format format_of(const fg_render_settings *settings)
{
    if (settings->format != FG_BY_FILE_NAME)
        return settings->format == FG_AS_SVG ? FG_RENDER_SVG : FG_RENDER_PAGE;
    bool is_named = settings->output && !fg_text_equal(settings->output, "-");
    return is_named ? fg_render_format_of(settings->output) : FG_RENDER_SVG;
}

// Leaves the number alone if the option was not given.
static bool parse_number(const char *option, const char *text, double least, double most,
                         double *number)
{
    if (!text)
        return true;
    char *end = NULL;
    *number = strtod(text, &end);
    bool is_valid = end > text && !*end && *number >= least && *number <= most;
    if (!is_valid)
        fg_print_error("--%s takes a number from %g to %g, not '%s'", option, least, most, text);
    return is_valid;
}

static bool parse_color(const char *option, const char *text, fg_chosen_color *color)
{
    color->is_chosen = text && fg_colors_parse(text, &color->value);
    if (text && !color->is_chosen)
        fg_print_error("--%s takes a colour such as #ffcc00, not '%s'", option, text);
    return !text || color->is_chosen;
}

static bool parse_image(const fg_image_settings *typed, fg_image_options *image)
{
    *image = (fg_image_options){.font_family = typed->font_family,
                                .encoding = typed->encoding,
                                .name_type = typed->name_type,
                                .notes = typed->notes,
                                .is_chart = typed->is_chart,
                                .is_random = typed->is_random,
                                .colors_by_width = typed->colors_by_width,
                                .without_script = typed->without_script};
    image->has_background = typed->background;
    if (typed->background && !fg_colors_background(typed->background, image->background)) {
        fg_print_error("--bgcolors takes yellow, blue, green, grey or #rrggbb, not '%s'",
                       typed->background);
        return false;
    }
    if (typed->encoding && !fg_xml_encoding_is_known(typed->encoding)) {
        fg_print_error("--encoding takes a name such as UTF-8 or ISO-8859-1, not '%s'",
                       typed->encoding);
        return false;
    }
    bool has_stroke = typed->stroke_color && !fg_text_equal(typed->stroke_color, "none");
    return parse_number("fontsize", typed->font_size, 1, 1000, &image->font_size) &&
           parse_number("fontwidth", typed->font_width, 0.01, 10, &image->font_width) &&
           parse_number("total", typed->total, 0, 1e19, &image->total) &&
           parse_number("factor", typed->factor, 1e-15, 1e15, &image->factor) &&
           parse_color("uicolor", typed->text_color, &image->text_color) &&
           parse_color("search-color", typed->search_color, &image->search_color) &&
           parse_color("stroke-color", has_stroke ? typed->stroke_color : NULL,
                       &image->stroke_color);
}

static bool refuse_image_options(const fg_render_settings *settings)
{
    for (const fg_command_option *option = fg_render_option_table; option->name; option++) {
        if (option->offset - offsetof(fg_render_settings, image) >= sizeof settings->image)
            continue;
        const void *field = (const char *)settings + option->offset;
        if (option->value ? *(const char *const *)field != NULL : *(const bool *)field) {
            fg_print_error("--%s needs an SVG: give -o OUT.svg", option->name);
            return false;
        }
    }
    return true;
}

bool fg_render_options_choose(const fg_render_settings *settings, fg_render_options *options)
{
    *options = settings->render;
    options->format = format_of(settings);
    options->width = (unsigned)settings->width;
    options->frame_height = (unsigned)settings->height;
    options->source = settings->source ? FG_RENDER_ALL_SOURCE : FG_RENDER_NO_SOURCE;
    options->source_dirs = settings->source_dirs.items;
    options->source_dir_count = settings->source_dirs.count;
    if (!options->colors && settings->image.is_random)
        options->colors = "hot";
    if (options->colors && !fg_colors_is_palette(options->colors)) {
        fg_print_error("--colors takes " FG_PALETTE_NAMES ", not '%s'", options->colors);
        return false;
    }
    if (settings->source && options->format == FG_RENDER_SVG) {
        fg_print_error("--source needs a page: add -o OUT.html");
        return false;
    }
    if (settings->source_dirs.count && !settings->source) {
        fg_print_error("--source-dir needs --source");
        return false;
    }
    return (options->format == FG_RENDER_SVG || refuse_image_options(settings)) &&
           parse_image(&settings->image, &options->image) &&
           is_within("width", settings->width, 50, 1000000) &&
           is_within("height", settings->height, 2, 1000) &&
           fg_report_output_find_sources(&settings->source_dirs) &&
           (!settings->min_width || parse_min_width(settings->min_width, options));
}

#define FIELD(name) offsetof(fg_render_settings, name)

const fg_command_option fg_render_option_table[] = {
    {"output", 'o', FG_OPTION_OUTPUT, FIELD(output), "OUT",
     "Write to this file: an SVG if its name ends in .svg, and otherwise a page."},
    {"format", 0, FG_OPTION_CHOICE, FIELD(format), "auto|html|svg",
     "What to write, whatever the file's name."},
    {"source", 0, FG_OPTION_FLAG, FIELD(source), NULL,
     "Put the source code around each line that has a cost into the page."},
    {"source-dir", 0, FG_OPTION_LIST, FIELD(source_dirs), "DIR",
     "Look here for source files that have moved."},
    {"title", 0, FG_OPTION_TEXT, FIELD(render.title), "TEXT",
     "The title. The default is the profiled command."},
    {"subtitle", 0, FG_OPTION_TEXT, FIELD(render.subtitle), "TEXT", "A line under the title."},
    {"countname", 0, FG_OPTION_TEXT, FIELD(render.count_name), "UNIT",
     "What the values count, such as bytes."},
    {"reverse", 0, FG_OPTION_FLAG, FIELD(render.reverse), NULL,
     "Draw bottom-up: each function that has a cost of its own, and then its callers."},
    {"inverted", 'i', FG_OPTION_FLAG, FIELD(render.inverted), NULL,
     "Draw an icicle graph, with the root at the top."},
    {"colors", 'c', FG_OPTION_TEXT, FIELD(render.colors), "PALETTE",
     "One of " FG_PALETTE_NAMES ". The default is category, which shows whose code a frame is."},
    {"color", 0, FG_OPTION_TEXT, FIELD(render.colors), "PALETTE", "The same as --colors."},
    {"hash", 0, FG_OPTION_FLAG, FIELD(is_default), NULL,
     "Accepted for flamegraph.pl's sake. Colours always follow the names."},
    {"width", 0, FG_OPTION_NUMBER, FIELD(width), "PIXELS",
     "The width of an SVG. The default is 1200."},
    {"height", 0, FG_OPTION_NUMBER, FIELD(height), "PIXELS",
     "The height of each row of an SVG. The default is 16."},
    {"minwidth", 0, FG_OPTION_TEXT, FIELD(min_width), "PIXELS",
     "Leave narrower frames out of an SVG. It can be a share, such as 1%. The default is 0.1,"
     " and for a profile, to leave out rows past the 40th that have nothing of 3 pixels."},
    {"flamechart", 0, FG_OPTION_FLAG, FIELD(image.is_chart), NULL,
     "Draw in order of time: a profile that was recorded with --chart=yes, or folded text, of "
     "which only neighbouring lines merge."},
    {"negate", 0, FG_OPTION_FLAG, FIELD(render.negate), NULL,
     "The first column of a two-column diff is the later one, so red and blue change places."},
    {"total", 0, FG_OPTION_TEXT, FIELD(image.total), "COUNT",
     "What the whole width stands for, to draw several graphs to one scale."},
    {"factor", 0, FG_OPTION_TEXT, FIELD(image.factor), "NUMBER",
     "Multiply the values that are shown by this."},
    {"fonttype", 0, FG_OPTION_TEXT, FIELD(image.font_family), "FONT",
     "The font family. The default is a monospaced one."},
    {"fontsize", 0, FG_OPTION_TEXT, FIELD(image.font_size), "PIXELS",
     "The size of the text. The default is 11."},
    {"fontwidth", 0, FG_OPTION_TEXT, FIELD(image.font_width), "SHARE",
     "A character's mean width, as a share of the size. The default is 0.603."},
    {"nametype", 0, FG_OPTION_TEXT, FIELD(image.name_type), "TEXT",
     "Put this before the name of the frame under the pointer."},
    {"nameattr", 0, FG_OPTION_TEXT, FIELD(image.name_attributes), "FILE",
     "Give frames links and attributes. A line is a name and then ATTRIBUTE=VALUE, with tabs "
     "between."},
    {"notes", 0, FG_OPTION_TEXT, FIELD(image.notes), "TEXT", "Put this into the SVG as a comment."},
    {"encoding", 0, FG_OPTION_TEXT, FIELD(image.encoding), "NAME",
     "The encoding of the SVG. The default is UTF-8."},
    {"bgcolors", 0, FG_OPTION_TEXT, FIELD(image.background), "COLOR",
     "The background: yellow, blue, green, grey or #rrggbb. The default is white."},
    {"uicolor", 0, FG_OPTION_TEXT, FIELD(image.text_color), "COLOR",
     "The colour of the text around the graph, as #rrggbb."},
    {"search-color", 0, FG_OPTION_TEXT, FIELD(image.search_color), "COLOR",
     "The colour of a search's matches."},
    {"stroke-color", 0, FG_OPTION_TEXT, FIELD(image.stroke_color), "COLOR",
     "Outline every box in this colour, or in none."},
    {"random", 0, FG_OPTION_FLAG, FIELD(image.is_random), NULL,
     "Colour the boxes at random, by default from the palette hot."},
    {"colordiffusion", 0, FG_OPTION_FLAG, FIELD(image.colors_by_width), NULL,
     "Colour the boxes by width: the wider, the redder."},
    {"cp", 0, FG_OPTION_FLAG, FIELD(image.keeps_palette), NULL,
     "Take colours from palette.map in the current folder, and add the new ones to it."},
    {"no-javascript", 0, FG_OPTION_FLAG, FIELD(image.without_script), NULL,
     "Leave out the script that zooms and searches."},
    {"base", 0, FG_OPTION_LIST, FIELD(bases), "NAME", "As --focus, for a whole name."},
    {"quiet", 'q', FG_OPTION_FLAG, FIELD(is_quiet), NULL, "Print no warnings."},
    {"deterministic", 0, FG_OPTION_FLAG, FIELD(is_default), NULL, "The same as --hash."},
    {"no-sort", 0, FG_OPTION_FLAG, FIELD(is_default), NULL,
     "Accepted for inferno's sake. Sorted input is drawn the same without it."},
    {"pretty-xml", 0, FG_OPTION_FLAG, FIELD(is_default), NULL,
     "Accepted for inferno's sake. Each box always has its own line."},
    {"truncate-text-right", 0, FG_OPTION_FLAG, FIELD(is_default), NULL,
     "Accepted for inferno's sake. Names are always cut on the right."},
    {0},
};

// All of flamegraph.pl's, so that a short form means here what it means there.
const char *const fg_render_loose_names[] = {
    "bgcolors", "colors",   "countname", "cp",     "encoding", "factor", "flamechart",
    "fontsize", "fonttype", "fontwidth", "hash",   "height",   "help",   "inverted",
    "minwidth", "nameattr", "nametype",  "negate", "notes",    "random", "reverse",
    "subtitle", "title",    "total",     "width",  NULL};
