// flamegrind diff: what changed between two profiles, as tables or as a flame graph.
#include "cli/input.h"
#include "cli/report_output.h"
#include "render/render.h"
#include "report/changes.h"
#include "report/comparison.h"
#include "report/each_table.h"

typedef struct {
    fg_report_settings output;
    bool normalize;
    const char *title, *each;
} diff_settings;

static bool is_graph(const fg_report_settings *output)
{
    return output->format == FG_OUTPUT_BY_NAME ? fg_output_file_names_graph(output->path)
                                               : output->format >= FG_OUTPUT_PAGE;
}

static fg_render_format graph_format(const fg_report_settings *output)
{
    if (output->format == FG_OUTPUT_BY_NAME)
        return fg_render_format_of(output->path);
    return output->format == FG_OUTPUT_SVG ? FG_RENDER_SVG : FG_RENDER_PAGE;
}

static bool write_graph(const diff_settings *settings, const fg_diff *diff, const char *metric)
{
    fg_render_options options = {.format = graph_format(&settings->output),
                                 .title = settings->title,
                                 .metric = metric,
                                 .width = (unsigned)FG_MIN(settings->output.width, 100000U)};
    fg_output_file file;
    if (!fg_output_file_open(&file, settings->output.path))
        return false;
    fg_input_print_warnings(&diff->profile);
    fg_render_diff(diff, &options, &file.output);
    return fg_output_file_commit(&file);
}

static bool write_tables(const fg_invocation *invocation, const fg_diff *diff, const char *metric)
{
    const diff_settings *settings = invocation->settings;
    fg_comparison_options options = {.metric = fg_profile_metric(&diff->profile, metric),
                                     .top = fg_report_output_top(&settings->output)};
    fg_report_output report;
    fg_report_output_name_pair(&invocation->operands, options.names);
    fg_messages messages = {0};
    fg_groups rows = {0};
    if (settings->each)
        fg_each_find(&diff->profile, settings->each, &rows, &messages);
    bool is_open = fg_print_messages(&messages) &&
                   fg_report_output_open(&report, &settings->output, &diff->profile);
    if (is_open && settings->each) {
        fg_changes_write_title(&report.document, "Changes", options.names);
        fg_each_table_compare(&report.document, diff, &rows, options.metric, options.top);
    } else if (is_open) {
        fg_comparison_write(&report.document, diff, &options);
    }
    fg_groups_release(&rows);
    return is_open && fg_report_output_commit(&report);
}

static bool compare(const fg_invocation *invocation, fg_input *input)
{
    const diff_settings *settings = invocation->settings;
    const char *metric = fg_symbols_text(input->symbols, input->metric->name);
    fg_diff diff;
    if (!fg_report_output_align(input, settings->normalize, &diff))
        return false;
    bool succeeded = is_graph(&settings->output) ? write_graph(settings, &diff, metric)
                                                 : write_tables(invocation, &diff, metric);
    fg_diff_release(&diff);
    return succeeded;
}

static int diff(const fg_invocation *invocation)
{
    const diff_settings *settings = invocation->settings;
    if (settings->each && (is_graph(&settings->output) || settings->normalize))
        return fg_print_error(
            "--each makes a table of exact figures: it goes with no graph, nor with --normalize");
    fg_input input;
    bool succeeded = fg_input_read_pair(&invocation->input, &invocation->operands, &input) &&
                     compare(invocation, &input);
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"normalize", 0, FG_OPTION_FLAG, offsetof(diff_settings, normalize), NULL,
     "Scale BEFORE to the total of AFTER, to compare the shapes of unequal loads."},
    {"each", 0, FG_OPTION_TEXT, offsetof(diff_settings, each), "PATTERN",
     "Compare each outermost matching function or pushed frame, such as a test, by itself."},
    FG_REPORT_OPTIONS(
        "Rows in each table; 0 for all. The default is 5 or 10, or as JSON or CSV all.",
        "|html|svg",
        " A name that ends in .html or .svg gets a flame graph: red for more, blue for less, with"
        " new and removed code marked. The --width of an SVG is in pixels."),
    {"title", 0, FG_OPTION_TEXT, offsetof(diff_settings, title), "TEXT", "The title of a graph."},
    {0},
};

const fg_command fg_diff_command = {
    .name = "diff",
    .usage = "[OPTION...] BEFORE AFTER",
    .summary = "Show what changed between two profiles.",
    .description =
        "Prints the totals before and after, the causes of the change, and the functions whose"
        " total and self costs changed most. A cause is the deepest function of your code on a"
        " stack, with the library code that it calls, so causes add up to the whole change.\n"
        "Functions match by name, so different builds and folded files compare. One two-column"
        " folded file can stand for both. It warns if the runs differ in Valgrind version, CPU"
        " features or options. CSV holds the table of functions.",
    .options = options,
    .settings_size = sizeof(diff_settings),
    .defaults = &(const diff_settings){.output = FG_REPORT_DEFAULTS},
    .reads_profiles = true,
    .folds_interpreters = true,
    .least_operands = 1,
    .most_operands = 2,
    .run = diff,
};
