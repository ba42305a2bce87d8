#include "tool/options.h"

#include "base/text.h"

fg_option_values fg_options;

enum { HELP_COLUMN = 34, LARGEST_DEPTH = 10000000, MOST_CONTEXTS = 1000000000 };

const char *fg_options_parse_bool(const char *value, void *target)
{
    *(bool *)target = fg_text_equal(value, "yes");
    return *(bool *)target || fg_text_equal(value, "no") ? NULL : "it must be yes or no";
}

const char *fg_options_parse_text(const char *value, void *target)
{
    *(const char **)target = value;
    return value[0] ? NULL : "it must not be empty";
}

// Reads digits, and returns what follows them. NULL if there are none, or too many.
static const char *read_number(const char *text, uint64_t *number)
{
    const char *at = text;
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *at - '0', number))
            return NULL;
    return at == text ? NULL : at;
}

static bool read_count(const char *value, uint32_t *target, uint32_t most)
{
    uint64_t number;
    const char *end = read_number(value, &number);
    *target = (uint32_t)number;
    return end && !*end && number >= 1 && number <= most;
}

static const char *parse_depth(const char *value, void *target)
{
    return read_count(value, target, LARGEST_DEPTH) ? NULL : "it must be from 1 to 10000000";
}

static const char *parse_contexts(const char *value, void *target)
{
    return read_count(value, target, MOST_CONTEXTS) ? NULL : "it must be from 1 to 1000000000";
}

static const char *parse_seconds(const char *value, void *target)
{
    HChar *end;
    double seconds = VG_(strtod)(value, &end);
    if (*end || !(seconds >= 0.01 && seconds <= 1000000))
        return "it must be a number of seconds from 0.01 to 1000000";
    *(uint32_t *)target = (uint32_t)(seconds * 1000);
    return NULL;
}

static const char *parse_size(const char *value, void *target)
{
    static const char units[] = "kmgt";
    uint64_t *size = target;
    const char *end = read_number(value, size);
    const char *unit = end && *end ? VG_(strchr)(units, VG_(tolower)(*end)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!end || end[!!unit] || !*size || *size > UINT64_MAX >> shift)
        return "it must be a number of bytes above 0, which may end in K, M, G or T";
    *size <<= shift;
    return NULL;
}

static const char *parse_metrics(const char *value, void *target)
{
    static fg_chars problem;
    fg_metric_set *set = target;
    *set = 0;
    for (const char *at = value; !fg_text_equal(value, "none"); at++) {
        size_t length = VG_(strcspn)(at, ","), metric = 0;
        while (metric < FG_KNOWN_METRICS &&
               (VG_(strncmp)(at, fg_metric_definitions[metric].name, length) ||
                fg_metric_definitions[metric].name[length]))
            metric++;
        if (metric == FG_KNOWN_METRICS)
            break;
        *set |= FG_METRIC_BIT(metric);
        at += length;
        if (!*at)
            return NULL;
    }
    if (fg_text_equal(value, "none"))
        return NULL;
    fg_chars_append_text(&problem, "unknown metric; it must be none, or a list from");
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        if (metric >= FG_FIRST_SIZE_CLASS && metric <= FG_LAST_SIZE_CLASS)
            continue;
        fg_chars_append_text(&problem, metric ? "," : " ");
        fg_chars_append_text(&problem, fg_metric_definitions[metric].name);
    }
    return problem.items;
}

static const char *parse_pattern(const char *value, void *target)
{
    (void)target;
    FG_PUSH(&fg_options.collect_in, value);
    return value[0] ? NULL : "it must not be empty";
}

static const char *parse_addresses(const char *value, void *target)
{
    *(bool *)target = fg_text_equal(value, "all");
    return *(bool *)target || fg_text_equal(value, "auto") ? NULL : "it must be auto or all";
}

static const fg_option general_options[] = {
    {"--flamegrind-out-file", "FILE", "flamegrind.out.%p",
     "the profile; folded stacks go to\nFILE.METRIC.folded", fg_options_parse_text,
     &fg_options.out_file, 0},
    {"--folded", "METRIC,...|none", "cpu,alloc", "metrics to write as folded stacks", parse_metrics,
     &fg_options.folded, 0},
    {"--folded-limit", "SIZE", "128M", "past this size of folded file, merge the\nnarrowest stacks",
     parse_size, &fg_options.folded_limit, 0},
    {"--snapshot-every", "SECONDS", NULL,
     "keep a recent profile in FILE.latest, in\ncase the process is killed", parse_seconds,
     &fg_options.snapshot_interval, 0},
    {"--max-depth", "N", "1024", "fold recursion that is deeper", parse_depth,
     &fg_options.max_depth, FG_OPTION_COUNTS},
    {"--max-contexts", "N", "10000000", "after this many stacks, count new ones\nas [truncated]",
     parse_contexts, &fg_options.max_contexts, FG_OPTION_COUNTS},
    {"--separate-threads", "no|yes", "no", "root each thread at a frame of its own",
     fg_options_parse_bool, &fg_options.separate_threads, FG_OPTION_COUNTS},
    {"--collect-in", "GLOB", NULL,
     "count only while a matching function is on\nthe stack; may be repeated", parse_pattern, NULL,
     FG_OPTION_COUNTS},
    {"--keep-addresses", "auto|all", "auto",
     "with all, record everything that symbolize\nneeds for code without debug info",
     parse_addresses, &fg_options.keeps_all_addresses, 0},
    {"--status-file", "FILE", NULL, "append the run's progress and the names of\nits files to FILE",
     fg_options_parse_text, &fg_options.status_file, 0},
    {"--lineage", "", NULL, NULL, fg_options_parse_text, &fg_options.lineage, 0},
    {0}};

const fg_hooks fg_options_hooks = {.options = general_options};

// The option after `option`, or the first if that is NULL. `table` keeps the position.
static const fg_option *next_option(const fg_option *option, size_t *table)
{
    *table = option ? *table : 0;
    option = option ? option + 1 : NULL;
    while ((!option || !option->name) && fg_hooks_registered[*table])
        option = fg_hooks_registered[(*table)++]->options;
    return option && option->name ? option : NULL;
}

void fg_options_refuse(const char *name, const char *value, const char *format, ...)
{
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fg_chars line = {0};
    const char *parts[] = {name, value ? "=" : "", value ? value : "", ": ", reason};
    for (size_t i = 0; i < FG_COUNT_OF(parts); i++)
        fg_text_append_printable(&line, parts[i], fg_length(parts[i]));
    VG_(fmsg)("Bad option: %s\n", line.items);
    VG_(exit)(1);
}

static Bool take_option(const HChar *argument)
{
    size_t length = VG_(strcspn)(argument, "="), table;
    const fg_option *option = NULL;
    while ((option = next_option(option, &table)))
        if (!VG_(strncmp)(argument, option->name, length) && !option->name[length])
            break;
    if (!option || !VG_(check_clom)(cloP, argument, option->name, True))
        return False;
    if (!argument[length])
        fg_options_refuse(option->name, NULL, "it needs a value: =%s", option->syntax);
    const char *value = argument + length + 1;
    const char *problem = option->parse(value, option->target);
    if (problem)
        fg_options_refuse(option->name, value, "%s", problem);
    if (option->flags & FG_OPTION_COUNTS) {
        fg_chars_append_text(&fg_options.counted, fg_options.counted.count ? " " : "");
        fg_chars_append_text(&fg_options.counted, argument);
    }
    return True;
}

static void print_help(void)
{
    size_t table;
    for (const fg_option *option = NULL; (option = next_option(option, &table));) {
        if (!option->help)
            continue;
        UInt column = VG_(printf)("    %s=%s ", option->name, option->syntax);
        if (column > HELP_COLUMN) {
            VG_(printf)("\n");
            column = 0;
        }
        for (const char *at = option->help; *at; at++) {
            for (; column < HELP_COLUMN; column++)
                VG_(printf)(" ");
            VG_(printf)("%c", *at);
            column = *at == '\n' ? 0 : column;
        }
        if (option->initial)
            VG_(printf)(" [%s]", option->initial);
        VG_(printf)("\n");
    }
}

static void print_debug_help(void)
{
    VG_(printf)("    (none)\n");
}

void fg_options_init(void)
{
    size_t table;
    for (const fg_option *option = NULL; (option = next_option(option, &table));)
        if (option->initial)
            option->parse(option->initial, option->target);
    VG_(needs_command_line_options)(take_option, print_help, print_debug_help);
}

void fg_options_pass_on(const char *argument)
{
    VG_(addToXA)(VG_(args_for_valgrind), &argument);
}

void fg_options_check(void)
{
    for (size_t metric = 0; metric < FG_KNOWN_METRICS; metric++) {
        const fg_metric_definition *definition = &fg_metric_definitions[metric];
        if (!(fg_options.folded & ~fg_hooks_metrics() & FG_METRIC_BIT(metric)))
            continue;
        if (fg_options.pages_as_heap &&
            fg_metrics_recorded_with(fg_metric_definitions[FG_LEAKED].option) &
                FG_METRIC_BIT(metric))
            fg_options_refuse("--folded", definition->name,
                              "there is no search for leaks with --pages-as-heap=yes");
        fg_options_refuse("--folded", definition->name, "it needs %s", definition->option);
    }
}
