// flamegrind check: a gate for CI, which fails when a metric grows by more than its limit.
#include "base/hosted/print.h"
#include "cli/input.h"
#include "cli/report_output.h"
#include "profile/known_metrics.h"
#include "report/gate.h"

typedef struct {
    fg_report_settings output;
    fg_texts limits;
} check_settings;

// The arrays have an item for each --limit.
typedef struct {
    const fg_invocation *invocation;
    fg_limit *limits;
    fg_verdict *verdicts;
    fg_gate_results results;
    fg_input input;
} gate;

static bool parse_limits(gate *check, const fg_texts *texts)
{
    fg_messages messages = {0};
    for (size_t i = 0; i < texts->count; i++)
        fg_limit_parse(&check->limits[i], texts->items[i], &messages);
    return fg_print_messages(&messages);
}

// A folded file that does not say what it counts is taken to count what the first limit names.
static bool read_files(gate *check)
{
    fg_input_options options = check->invocation->input;
    options.load.strict = true; // a skipped line could be the regression
    const char *first = check->limits->metric.items;
    if (!options.metric && first && fg_known_metrics_named(first) != FG_KNOWN_METRICS)
        options.metric = first;
    return fg_input_read_pair(&options, &check->invocation->operands, &check->input);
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
    for (size_t i = 0; i < check->results.count; i++) {
        const char *metric = metric_of(check, &check->limits[i]);
        if (!fg_input_metric(&check->input.before, metric, paths->items[0]) ||
            !fg_input_metric(&check->input.profile, metric, FG_LAST(paths)))
            return false;
    }
    return has_costs(&check->input.before, check->results.names[FG_BEFORE]) &&
           has_costs(&check->input.profile, check->results.names[FG_AFTER]);
}

static bool judge(gate *check, const fg_diff *diff)
{
    fg_messages messages = {0};
    for (size_t i = 0; i < check->results.count; i++) {
        const fg_metric *metric =
            fg_profile_metric(&diff->profile, metric_of(check, &check->limits[i]));
        fg_verdict_judge(diff, &check->limits[i], metric, &check->verdicts[i], &messages);
    }
    return fg_print_messages(&messages);
}

static bool write_results(const gate *check, const fg_diff *diff)
{
    const check_settings *settings = check->invocation->settings;
    fg_report_output report;
    if (!fg_report_output_open(&report, &settings->output, &diff->profile))
        return false;
    fg_gate_write(&report.document, diff, &check->results);
    return fg_report_output_commit(&report);
}

static int compare(gate *check)
{
    fg_diff diff;
    if (!read_files(check) || !can_be_checked(check) ||
        !fg_report_output_align(&check->input, false, &diff))
        return FG_EXIT_ERROR;
    bool succeeded = judge(check, &diff) && write_results(check, &diff);
    fg_diff_release(&diff);
    if (!succeeded)
        return FG_EXIT_ERROR;
    return fg_verdict_count_exceeded(check->verdicts, check->results.count) ? FG_EXIT_REGRESSION
                                                                            : FG_EXIT_SUCCESS;
}

static int run_check(const fg_invocation *invocation)
{
    const check_settings *settings = invocation->settings;
    size_t count = settings->limits.count;
    if (!count)
        return fg_print_error("check needs at least one --limit, such as --limit=cpu=2%%");
    gate check = {.invocation = invocation,
                  .limits = fg_host_allocate(count * sizeof(fg_limit)),
                  .verdicts = fg_host_allocate(count * sizeof(fg_verdict))};
    check.results = (fg_gate_results){
        .verdicts = check.verdicts, .count = count, .top = fg_report_output_top(&settings->output)};
    fg_report_output_name_pair(&invocation->operands, check.results.names);

    int status = parse_limits(&check, &settings->limits) ? compare(&check) : FG_EXIT_ERROR;
    for (size_t i = 0; i < count; i++) {
        fg_limit_release(&check.limits[i]);
        fg_host_release(check.verdicts[i].scope);
    }
    fg_host_release(check.limits);
    fg_host_release(check.verdicts);
    fg_input_release(&check.input);
    return status;
}

static const fg_command_option options[] = {
    {"limit", 0, FG_OPTION_LIST, offsetof(check_settings, limits), "METRIC[@FUNCTION]=AMOUNT",
     "How much a metric may grow, in the whole run or in a function and its callees: cpu=2%,"
     " leaked=0, alloc@shop::report=64K. AMOUNT is a percentage of the baseline or a number. K, M,"
     " G and T are powers of 1024 for bytes, and otherwise of 1000. FUNCTION is a whole name, in"
     " full or as short as reports print it, in which * is any text."},
    FG_REPORT_OPTIONS("Functions and stacks to name for each limit; 0 for all. The default is 5.",
                      "", ""),
    {0},
};

const fg_command fg_check_command = {
    .name = "check",
    .usage = "--limit=LIMIT... [OPTION...] BASELINE CURRENT",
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
