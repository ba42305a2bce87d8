// flamegrind check: a gate for CI, which fails when a metric is over its limit.
#include "base/hosted/print.h"
#include "cli/input.h"
#include "cli/junit.h"
#include "cli/report_output.h"
#include "profile/known_metrics.h"
#include "report/gate.h"

#include <string.h>

typedef struct {
    fg_report_settings output;
    fg_texts limits[FG_LIMIT_KINDS];
    const char *each;
    bool without_allocator;
} check_settings;

typedef struct {
    const fg_invocation *invocation;
    FG_ARRAY(fg_limit) limits;
    fg_verdicts verdicts;
    fg_groups rows;
    fg_gate_results results;
    fg_input input;
    bool needs_baseline;
} gate;

static bool parse_limits(gate *check, const fg_texts *texts)
{
    fg_messages messages = {0};
    for (fg_limit_kind kind = 0; kind < FG_LIMIT_KINDS; kind++) {
        for (size_t i = 0; i < texts[kind].count; i++) {
            FG_PUSH(&check->limits, (fg_limit){0});
            fg_limit_parse(&FG_LAST(&check->limits), kind, texts[kind].items[i], &messages);
            check->needs_baseline |= kind != FG_LIMIT_MOST;
        }
    }
    if (!check->limits.count)
        fg_messages_fail(&messages, "check needs at least one --limit, --max or --no-new, such as "
                                    "--limit=cpu=2%%");
    return fg_print_messages(&messages) && check->limits.items;
}

// A folded file that does not say what it counts is taken to count what the first limit names.
static bool read_files(gate *check)
{
    const fg_texts *paths = &check->invocation->operands;
    fg_input_options options = check->invocation->input;
    options.load.strict = true; // a skipped line could be the regression
    const char *first = check->limits.items->metric.items;
    if (!options.metric && first && fg_known_metrics_named(first) != FG_KNOWN_METRICS)
        options.metric = first;
    fg_report_output_name_pair(paths, check->results.names);
    if (check->needs_baseline || paths->count > 1)
        return fg_input_read_pair(&options, paths, &check->input);
    check->results.names[FG_BEFORE] = NULL;
    check->results.names[FG_AFTER] = fg_load_display_name(*paths->items);
    return fg_input_read(&options, *paths->items, &check->input);
}

// A run that measured nothing would pass every limit.
static bool has_costs(const fg_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->metrics.count; i++)
        if (fg_column_sum(&profile->metrics.items[i].self))
            return true;
    fg_input_print_warnings(profile);
    fg_print_error("%s: nothing was counted%s, so there is nothing to check", name,
                   fg_profile_fact(profile, "filters") ? " that passes the filters" : "");
    return false;
}

static const char *metric_of(const gate *check, const fg_limit *limit)
{
    return limit->metric.items ? limit->metric.items
                               : fg_symbols_text(check->input.symbols, check->input.metric->name);
}

static bool can_be_checked(const gate *check)
{
    const fg_texts *paths = &check->invocation->operands;
    const fg_input *input = &check->input;
    for (size_t i = 0; i < check->limits.count; i++) {
        const char *metric = metric_of(check, &check->limits.items[i]);
        if ((input->is_pair && !fg_input_metric(&input->before, metric, paths->items[0])) ||
            !fg_input_metric(&input->profile, metric, FG_LAST(paths)))
            return false;
    }
    return (!input->is_pair || has_costs(&input->before, check->results.names[FG_BEFORE])) &&
           has_costs(&input->profile, check->results.names[FG_AFTER]);
}

// A profile without a baseline is aligned with itself.
static bool align(gate *check, fg_diff *diff)
{
    const check_settings *settings = check->invocation->settings;
    fg_input *input = &check->input;
    fg_messages messages = {0};
    if (settings->without_allocator) {
        bool found = fg_limit_drop_allocator(&input->profile);
        if (!(fg_limit_drop_allocator(&input->before) | found))
            fg_messages_warn(
                &messages,
                "--no-allocator changes nothing: no frame is known to be an allocator's");
    }
    fg_diff_align(diff, input->is_pair ? &input->before : &input->profile, &input->profile, false,
                  &messages);
    return fg_print_messages(&messages);
}

static bool judge(gate *check, const fg_diff *diff)
{
    const check_settings *settings = check->invocation->settings;
    fg_messages messages = {0};
    if (settings->each && fg_each_find(&diff->profile, settings->each, &check->rows, &messages)) {
        uint8_t *sides = fg_each_sides(&check->rows, diff), both = FG_IN_BEFORE | FG_IN_AFTER;
        if (!memchr(sides + 1, both, check->rows.rows.count - 1))
            fg_messages_fail(&messages,
                             "--each=%s: no row is in both files, so nothing can be compared",
                             settings->each);
        fg_host_release(sides);
    }
    for (size_t i = 0; i < check->limits.count && !messages.error; i++) {
        const fg_limit *limit = &check->limits.items[i];
        fg_verdict_judge(diff, limit, fg_profile_metric(&diff->profile, metric_of(check, limit)),
                         settings->each ? &check->rows : NULL, &check->verdicts, &messages);
    }
    check->results.verdicts = check->verdicts.items;
    check->results.count = check->verdicts.count;
    return fg_print_messages(&messages);
}

static bool write_results(const gate *check, const fg_diff *diff)
{
    const check_settings *settings = check->invocation->settings;
    fg_report_output report;
    if (settings->output.format == FG_OUTPUT_JUNIT) {
        if (!fg_output_file_open_text(&report.file, settings->output.path))
            return false;
        fg_input_print_warnings(&diff->profile);
        fg_junit_write(&diff->profile, &check->results, &report.file.output);
        return fg_output_file_commit(&report.file);
    }
    if (!fg_report_output_open(&report, &settings->output, &diff->profile))
        return false;
    fg_gate_write(&report.document, diff, &check->results);
    return fg_report_output_commit(&report);
}

static int compare(gate *check)
{
    fg_diff diff;
    if (!read_files(check) || !can_be_checked(check) || !align(check, &diff))
        return FG_EXIT_ERROR;
    bool succeeded = judge(check, &diff) && write_results(check, &diff);
    fg_diff_release(&diff);
    if (!succeeded)
        return FG_EXIT_ERROR;
    return fg_verdict_count_exceeded(check->verdicts.items, check->verdicts.count)
               ? FG_EXIT_REGRESSION
               : FG_EXIT_SUCCESS;
}

static int run_check(const fg_invocation *invocation)
{
    const check_settings *settings = invocation->settings;
    gate check = {.invocation = invocation, .results.top = fg_report_output_top(&settings->output)};
    int status = parse_limits(&check, settings->limits) ? compare(&check) : FG_EXIT_ERROR;
    for (size_t i = 0; i < check.limits.count; i++)
        fg_limit_release(&check.limits.items[i]);
    FG_RELEASE(&check.limits);
    FG_RELEASE(&check.verdicts);
    fg_groups_release(&check.rows);
    fg_input_release(&check.input);
    return status;
}

static const fg_command_option options[] = {
    {"limit", 0, FG_OPTION_LIST, offsetof(check_settings, limits[FG_LIMIT_GROWTH]),
     "METRIC[@FUNCTION]=AMOUNT",
     "How much a metric may grow, in the whole run or in a function and its callees: cpu=2%,"
     " leaked=0, alloc@shop::report=64K. AMOUNT is a percentage of the baseline or a number. K, M,"
     " G and T are powers of 1024 for bytes, and otherwise of 1000. FUNCTION is a whole name, in"
     " full or as short as reports print it, in which * is any text."},
    {"max", 0, FG_OPTION_LIST, offsetof(check_settings, limits[FG_LIMIT_MOST]),
     "METRIC[@FUNCTION]=AMOUNT",
     "The most that a metric may be, such as leaked=0 or peak=64M. It needs no baseline."},
    {"no-new", 0, FG_OPTION_LIST, offsetof(check_settings, limits[FG_LIMIT_NO_NEW]),
     "METRIC[@FUNCTION]",
     "Fail on a cost in a stack of functions that has none in the baseline, even if the total "
     "fell."},
    {"each", 0, FG_OPTION_TEXT, offsetof(check_settings, each), "PATTERN",
     "Hold each outermost matching function or pushed frame to the limits by itself."},
    {"no-allocator", 0, FG_OPTION_FLAG, offsetof(check_settings, without_allocator), NULL,
     "Leave out the instructions inside malloc, free and the like. Heap metrics stay whole."},
    FG_REPORT_OPTIONS("Functions and stacks to name for each limit; 0 for all. The default is 5.",
                      "|junit", ""),
    {0},
};

const fg_command fg_check_command = {
    .name = "check",
    .usage = "--limit=LIMIT... [OPTION...] [BASELINE] CURRENT",
    .summary = "Fail if a metric grew by more than a limit; a gate for CI.",
    .description =
        "Exits with 0 if every limit holds. If one is exceeded, it prints the functions and stacks"
        " responsible, each with the library code that it calls, and exits with 1. A limit that"
        " matches nothing in CURRENT, and a damaged or empty file, give status 2. CSV holds the"
        " table of limits.",
    .options = options,
    .settings_size = sizeof(check_settings),
    .defaults = &(const check_settings){.output = FG_REPORT_DEFAULTS},
    .reads_profiles = true,
    .least_operands = 1,
    .most_operands = 2,
    .run = run_check,
};
