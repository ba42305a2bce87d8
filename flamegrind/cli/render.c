// flamegrind render: the flame graph, as a page or an image.
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/report_output.h"
#include "render/colors.h"
#include "render/render.h"

typedef enum { BY_FILE_NAME, AS_HTML, AS_SVG } format_choice;

typedef struct {
    fg_render_options render;
    const char *output, *min_width;
    format_choice format;
    uint64_t width, height;
    bool hash, source;
    fg_texts source_dirs;
} render_settings;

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

static fg_render_format format_of(const render_settings *settings)
{
    if (settings->format != BY_FILE_NAME)
        return settings->format == AS_SVG ? FG_RENDER_SVG : FG_RENDER_PAGE;
    bool is_named = settings->output && !fg_text_equal(settings->output, "-");
    return is_named ? fg_render_format_of(settings->output) : FG_RENDER_SVG;
}

static bool choose_options(const render_settings *settings, fg_render_options *options)
{
    *options = settings->render;
    options->format = format_of(settings);
    options->width = (unsigned)settings->width;
    options->frame_height = (unsigned)settings->height;
    options->source = settings->source ? FG_RENDER_ALL_SOURCE : FG_RENDER_NO_SOURCE;
    options->source_dirs = settings->source_dirs.items;
    options->source_dir_count = settings->source_dirs.count;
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
    return is_within("width", settings->width, 50, 1000000) &&
           is_within("height", settings->height, 2, 1000) &&
           fg_report_output_find_sources(&settings->source_dirs) &&
           (!settings->min_width || parse_min_width(settings->min_width, options));
}

static bool draw_pair(const fg_input *input, const fg_render_options *options, fg_output *output)
{
    fg_diff diff;
    if (!fg_report_output_align(input, false, &diff))
        return false;
    fg_render_diff(&diff, options, output);
    fg_diff_release(&diff);
    return true;
}

static bool draw(const fg_input *input, const fg_render_options *options, const char *path)
{
    fg_output_file file;
    if (!fg_output_file_open(&file, path))
        return false;
    fg_input_print_warnings(&input->profile);
    size_t sources = 0;
    if (!input->is_pair) {
        sources = fg_render_profile(&input->profile, options, &file.output);
    } else if (!draw_pair(input, options, &file.output)) {
        fg_output_file_discard(&file);
        return false;
    }
    if (!fg_output_file_commit(&file))
        return false;
    if (sources)
        fg_print_note("the page contains source code from %zu file%s", sources,
                      sources == 1 ? "" : "s");
    else if (options->source != FG_RENDER_NO_SOURCE)
        fg_print_warning("no source was found: build with -g, or name its folder with"
                         " --source-dir");
    return true;
}

static int render(const fg_invocation *invocation)
{
    const render_settings *settings = invocation->settings;
    const char *path = invocation->operands.count ? invocation->operands.items[0] : "-";
    fg_render_options options;
    if (!choose_options(settings, &options))
        return FG_EXIT_ERROR;
    if (!invocation->operands.count && isatty(STDIN_FILENO))
        return fg_print_error("render needs a FILE; see 'flamegrind render --help'");
    fg_input input;
    bool succeeded = fg_input_read_any(&invocation->input, path, &input);
    if (succeeded) {
        options.metric = fg_symbols_text(input.symbols, input.metric->name);
        succeeded = draw(&input, &options, settings->output);
    }
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

#define FIELD(name) offsetof(render_settings, name)

static const fg_command_option option_table[] = {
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
    {"inverted", 0, FG_OPTION_FLAG, FIELD(render.inverted), NULL,
     "Draw an icicle graph, with the root at the top."},
    {"colors", 0, FG_OPTION_TEXT, FIELD(render.colors), "PALETTE",
     "One of " FG_PALETTE_NAMES ". The default is category, which shows whose code a frame is,"
     " as java, js and perl do."},
    {"color", 0, FG_OPTION_TEXT, FIELD(render.colors), "PALETTE", "The same as --colors."},
    {"hash", 0, FG_OPTION_FLAG, FIELD(hash), NULL,
     "Accepted for flamegraph.pl's sake. Colours always follow the names."},
    {"width", 0, FG_OPTION_NUMBER, FIELD(width), "PIXELS",
     "The width of an SVG. The default is 1200."},
    {"height", 0, FG_OPTION_NUMBER, FIELD(height), "PIXELS",
     "The height of each row of an SVG. The default is 16."},
    {"minwidth", 0, FG_OPTION_TEXT, FIELD(min_width), "PIXELS",
     "Leave narrower frames out of an SVG. It can be a share, such as 1%. The default is 0.1,"
     " and to leave out rows past the 40th that have nothing of 3 pixels."},
    {0},
};

const fg_command fg_render_command = {
    .name = "render",
    .usage = "[OPTION...] [-o OUT.html|OUT.svg] [FILE]",
    .summary = "Draw the flame graph, as an interactive page or an SVG image.",
    .description = "Draws a flame graph. A page is one file that works offline and holds every"
                   " metric; press ? in it for help. An SVG holds one metric. Without -o, an SVG"
                   " goes to standard output, and without FILE, standard input is read, as with"
                   " flamegraph.pl. A two-column diff is drawn as a diff.",
    .options = option_table,
    .settings_size = sizeof(render_settings),
    .defaults =
        &(const render_settings){.width = FG_RENDER_WIDTH, .height = FG_RENDER_FRAME_HEIGHT},
    .reads_profiles = true,
    .most_operands = 1,
    .run = render,
};
