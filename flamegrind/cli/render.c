// flamegrind render: the flame graph, as a page or an image.
#include <math.h>
#include <unistd.h>

#include "base/hosted/output_file.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/render_options.h"
#include "profile/known_metrics.h"
#include "query/chart.h"
#include "query/owner.h"
#include "run/listings.h"

static bool draw_pair(const fg_input *input, const fg_render_options *options, fg_output *output)
{
    fg_diff diff;
    fg_messages messages = {0};
    const fg_profile *columns[] = {&input->before, &input->profile};
    fg_diff_align(&diff, columns[options->negate], columns[!options->negate], false, &messages);
    if (!fg_print_messages(&messages))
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
    fg_chars held = {0};
    fg_render_options listing = *options;
    listing.held_sources = &held;
    if (!input->is_pair) {
        sources = fg_render_profile(&input->profile, &listing, &file.output);
    } else if (!draw_pair(input, options, &file.output)) {
        fg_output_file_discard(&file);
        return false;
    }
    if (!fg_output_file_commit(&file)) {
        FG_RELEASE(&held);
        return false;
    }
    const char *build = fg_owner_build_for_lines(input->profile.symbols);
    if (sources)
        fg_print_note("the page contains source code from %zu file%s:", sources,
                      sources == 1 ? "" : "s");
    else if (options->source != FG_RENDER_NO_SOURCE && build)
        fg_print_warning("no source was found: build %s, or name its folder with --source-dir",
                         build);
    else if (options->source != FG_RENDER_NO_SOURCE)
        fg_print_warning("no source was found: " FG_OWNER_NO_JIT_LINES);
    for (size_t at = 0; at < held.count; at += fg_length(held.items + at) + 1)
        fg_print_note("  %s", held.items + at);
    FG_RELEASE(&held);
    return true;
}

static double total_of(const fg_metric *metric)
{
    return metric ? (double)fg_column_sum(&metric->self) / pow(10, metric->decimals) : 0;
}

static bool check_scale(const fg_input *input, const fg_image_options *image)
{
    double total = total_of(input->metric), largest = FG_MAX(total, image->total);
    if (image->total && image->total < total)
        fg_print_warning("--total=%.15g is less than the input's total, %.15g, so it is not used",
                         image->total, total);
    largest = FG_MAX(largest, total_of(input->is_pair ? input->before.metrics.items : NULL));
    bool fits = image->factor * largest < FG_LARGEST_MULTIPLE &&
                image->total * pow(10, input->metric->decimals) < (double)UINT64_MAX;
    if (!fits)
        fg_print_error("with that --factor or --total, the values do not fit in 64 bits");
    return fits;
}

// Adds a pattern for each whole name to the focus, which borrows them from `patterns`.
static void add_bases(const fg_texts *names, fg_strings *patterns, fg_texts *focus)
{
    for (size_t i = 0; i < names->count; i++) {
        fg_chars pattern = {0};
        fg_chars_append_text(&pattern, "^");
        for (const char *next = names->items[i]; *next; next++)
            fg_chars_format(&pattern, "%s%c", fg_text_is_one_of(*next, "\\^$.*+?()[{|") ? "\\" : "",
                            *next);
        fg_chars_append_text(&pattern, "$");
        FG_PUSH(focus,
                fg_strings_get(patterns, fg_strings_intern_text(patterns, pattern.items)).text);
        FG_RELEASE(&pattern);
    }
}

// A profile's chart is then drawn as folded text in that order would be.
static bool put_in_order(fg_input *input, const char *path)
{
    fg_metric *cpu = fg_known_metrics_find(&input->profile, FG_CPU);
    if (!input->profile.chart.count)
        return !fg_print_error("%s has no chart, so " FG_NO_CHART, fg_load_display_name(path));
    if (input->metric != cpu)
        return !fg_print_error(FG_CHART_IS_OF_CPU);
    fg_chart_put_in_timeline(&input->profile, cpu);
    return true;
}

static bool read_and_draw(const fg_invocation *invocation, fg_render_options *options)
{
    const fg_render_settings *settings = invocation->settings;
    const char *standard_input = "-";
    fg_texts paths =
        invocation->operands.count ? invocation->operands : (fg_texts){&standard_input, 1, 1};
    fg_input_options reading = invocation->input;
    reading.load.keeps_instructions = options->source != FG_RENDER_NO_SOURCE;
    reading.load.keeps_order = options->image.is_chart;
    if (options->format == FG_RENDER_SVG && reading.filter.frames == FG_FRAMES_AUTO)
        reading.filter.frames = FG_FRAMES_MIXED; // the page has a button for it
    reading.filter.focus = (fg_texts){0};
    for (size_t i = 0; i < invocation->input.filter.focus.count; i++)
        FG_PUSH(&reading.filter.focus, invocation->input.filter.focus.items[i]);
    fg_strings patterns = {0};
    add_bases(&settings->bases, &patterns, &reading.filter.focus);
    fg_input input;
    bool succeeded =
        fg_input_read_any(&reading, &paths, &input) &&
        (!options->image.is_chart || input.is_folded || put_in_order(&input, *paths.items)) &&
        check_scale(&input, &options->image);
    if (succeeded) {
        options->metric = fg_symbols_text(input.symbols, input.metric->name);
        options->image.is_of_folded_text = input.is_folded;
        options->image.blank_name = input.has_blank_frames ? FG_BLANK_FRAME : NULL;
        options->listings = fg_listings_of_hottest(&input.profile, false);
        succeeded = draw(&input, options, settings->output);
        fg_listings_release(&options->listings);
    }
    fg_input_release(&input);
    fg_strings_release(&patterns);
    FG_RELEASE(&reading.filter.focus);
    return succeeded;
}

static int render(const fg_invocation *invocation)
{
    const fg_render_settings *settings = invocation->settings;
    fg_render_options options;
    if (settings->is_quiet)
        fg_print_be_quiet();
    if (!fg_render_options_choose(settings, &options))
        return FG_EXIT_ERROR;
    if (!invocation->operands.count && isatty(STDIN_FILENO))
        return fg_print_error("render needs a FILE; see 'flamegrind render --help'");
    fg_name_attributes attributes = {0};
    fg_palette_file palette = {0};
    fg_messages messages = {0};
    if (settings->image.name_attributes) {
        options.image.attributes = &attributes;
        fg_name_attributes_read(&attributes, settings->image.name_attributes, &messages);
    }
    if (settings->image.keeps_palette) {
        options.image.kept_colors = &palette;
        fg_palette_file_read(&palette, &messages);
    }
    bool succeeded = fg_print_messages(&messages) && read_and_draw(invocation, &options) &&
                     (!settings->image.keeps_palette || fg_palette_file_write(&palette));
    fg_name_attributes_release(&attributes);
    fg_palette_file_release(&palette);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

const fg_command fg_render_command = {
    .name = "render",
    .usage = "[OPTION...] [-o OUT.html|OUT.svg] [FILE...]",
    .summary = "Draw the flame graph, as an interactive page or an SVG image.",
    .description =
        "Draws a flame graph. A page is one file that works offline and holds every"
        " metric; press ? in it for help. An SVG holds one metric. Without -o, an SVG"
        " goes to standard output, and without FILE, standard input is read, as with"
        " flamegraph.pl. Its options also work with one dash or shortened, and folded files"
        " are joined and laid out as it does. A two-column diff is drawn as a diff.",
    .options = fg_render_option_table,
    .settings_size = sizeof(fg_render_settings),
    .defaults =
        &(const fg_render_settings){.width = FG_RENDER_WIDTH, .height = FG_RENDER_FRAME_HEIGHT},
    .reads_profiles = true,
    .most_operands = SIZE_MAX,
    .loose_names = fg_render_loose_names,
    .run = render,
};
