// flamegrind report: the totals, and the functions, stacks and lines that they come from.
#include "report/report.h"
#include "base/hosted/print.h"
#include "cli/input.h"
#include "cli/new_suppressions.h"
#include "cli/report_output.h"
#include "report/each_table.h"
#include "report/overview.h"

#define NOT_GROUPED FG_GROUPINGS

typedef struct {
    fg_report_settings output;
    fg_grouping by;
    fg_sort sort;
    fg_texts source_folders;
    const char *each;
} report_settings;

static bool write_suppressions(const char *out, const fg_input *input, const char *path)
{
    fg_output_file file;
    if (!fg_input_metric(&input->profile, "definitely-lost", path) ||
        !fg_output_file_open_text(&file, out))
        return false;
    fg_input_print_warnings(&input->profile);
    fg_new_suppressions_write(&input->profile, input->metric, &file.output);
    return fg_output_file_commit(&file);
}

static bool write_each(const report_settings *settings, const fg_input *input, const char *path)
{
    fg_messages messages = {0};
    fg_groups rows;
    fg_report_output report;
    fg_each_find(&input->profile, settings->each, &rows, &messages);
    bool is_open = fg_print_messages(&messages) &&
                   fg_report_output_open(&report, &settings->output, &input->profile);
    if (is_open) {
        fg_overview_write_title(&report.document, "Profile", fg_load_display_name(path));
        fg_each_table_write(&report.document, &rows, input->metric,
                            fg_report_output_top(&settings->output));
    }
    fg_groups_release(&rows);
    return is_open && fg_report_output_commit(&report);
}

static bool write_report(const report_settings *settings, const fg_input *input, const char *path)
{
    if (settings->output.format == FG_OUTPUT_SUPPRESSIONS)
        return write_suppressions(settings->output.path, input, path);
    if (settings->each)
        return write_each(settings, input, path);
    fg_report_options options = {
        .name = fg_load_display_name(path),
        .metric = input->metric,
        .is_one_table = settings->by != NOT_GROUPED || settings->sort != FG_SORT_NATURAL ||
                        fg_report_output_format(&settings->output) == FG_AS_CSV,
        .by = settings->by == NOT_GROUPED ? FG_BY_FUNCTION : settings->by,
        .sort = settings->sort,
        .top = fg_report_output_top(&settings->output),
        .search = {settings->source_folders.items, settings->source_folders.count}};
    fg_report_output report;
    if (settings->sort == FG_SORT_CALLS && !fg_input_metric(&input->profile, "calls", path))
        return false;
    if (options.by == FG_BY_TYPE && !(options.metric->flags & FG_METRIC_HEAP)) {
        fg_print_error("only the heap has types: give --by=type a metric such as --metric=alloc");
        return false;
    }
    if (!fg_report_output_open(&report, &settings->output, &input->profile))
        return false;
    fg_report_write(&report.document, &options);
    return fg_report_output_commit(&report);
}

static int report(const fg_invocation *invocation)
{
    const report_settings *settings = invocation->settings;
    const char *path = invocation->operands.items[0];
    if ((settings->by != NOT_GROUPED || settings->sort != FG_SORT_NATURAL) + !!settings->each +
            (settings->output.format == FG_OUTPUT_SUPPRESSIONS) >
        1)
        return fg_print_error(
            "--each and --format=suppressions go neither with each other nor with --by or --sort");
    if (settings->by != NOT_GROUPED && !fg_ranking_can_sort(settings->by, settings->sort))
        return fg_print_error(
            "that table has no column to --sort by: an edge has no self cost, "
            "a hot spot has only that, types have one order, and only functions, stacks and "
            "edges have calls");
    if (!fg_report_output_find_sources(&settings->source_folders))
        return FG_EXIT_ERROR;
    fg_input_options reading = invocation->input;
    if (settings->by == FG_BY_TYPE) {
        reading.filter.types = true;
        reading.metric = reading.metric ? reading.metric : fg_metric_definitions[FG_ALLOC].name;
    }
    fg_input input;
    bool succeeded = fg_input_read(&reading, path, &input) && write_report(settings, &input, path);
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"by", 0, FG_OPTION_CHOICE, offsetof(report_settings, by),
     "function|stack|edge|object|file|line|hot-spot|type",
     "Print only this table. An edge is a caller and a callee, with its calls and total cost. For a"
     " heap metric, each stack has its allocations, their mean lifetime and their sizes."},
    {"sort", 0, FG_OPTION_CHOICE, offsetof(report_settings, sort), "self|total|calls",
     "Print one table, in this order. The default is self, but total for edges and heap metrics."},
    {"each", 0, FG_OPTION_TEXT, offsetof(report_settings, each), "PATTERN",
     "Print one row for each outermost matching function or pushed frame, such as a test."},
    FG_REPORT_OPTIONS(
        "Rows in each table; 0 for all. The default is 5 or 10. A single table has 30,"
        " or as JSON or CSV all its rows.",
        "|suppressions", ""),
    FG_SOURCE_DIR_OPTION(offsetof(report_settings, source_folders)),
    {0},
};

const fg_command fg_report_command = {
    .name = "report",
    .usage = "[OPTION...] FILE",
    .summary = "Print the totals and the top lines, functions and stacks.",
    .description =
        "Prints every total and its rate, then the hot spots, functions and stacks of one metric,"
        " then the heap: who allocates, churn, growth over time and leaks. CSV holds one table, by"
        " default the functions.\n"
        "Self is a function's own cost, and total includes its callees, with recursion counted"
        " once. A hot spot is a line of your code with the library code that it calls, so hot spots"
        " add up to the whole. Code without a symbol is shown 'via' the nearest named caller on "
        "its heaviest stack. A stack's place is its deepest line of your code, or if it was called "
        "from several, the heaviest. Calls of inlined code are not known.",
    .options = options,
    .settings_size = sizeof(report_settings),
    .defaults = &(const report_settings){.output = FG_REPORT_DEFAULTS,
                                         .by = NOT_GROUPED,
                                         .sort = FG_SORT_NATURAL},
    .reads_profiles = true,
    .folds_interpreters = true,
    .least_operands = 1,
    .most_operands = 1,
    .run = report,
};
