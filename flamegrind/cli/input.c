#include "cli/input.h"

#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/suggest.h"
#include "cli/suppression_files.h"
#include "profile/known_metrics.h"
#include "query/category.h"
#include "transform/pairing.h"

#define FIELD(name) offsetof(fg_input_options, name)

const fg_command_option fg_input_option_table[] = {
    {"metric", 0, FG_OPTION_TEXT, FIELD(metric), "METRIC",
     "The metric to show, such as cpu, alloc or peak. The default is the file's first."},
    {"include", 'I', FG_OPTION_LIST, FIELD(filter.include), "PATTERN",
     "Keep only stacks with a matching frame."},
    {"exclude", 'X', FG_OPTION_LIST, FIELD(filter.exclude), "PATTERN",
     "Drop stacks with a matching frame."},
    {"focus", 0, FG_OPTION_LIST, FIELD(filter.focus), "PATTERN",
     "Keep only stacks with a matching frame, and start them at it."},
    {"hide", 0, FG_OPTION_LIST, FIELD(filter.hide), "PATTERN",
     "Take matching frames out. Their cost goes to their callers."},
    {"types", 0, FG_OPTION_FLAG, FIELD(filter.types), NULL,
     "Put the allocated type on top of each heap stack."},
    {"collapse-recursion", 0, FG_OPTION_FLAG, FIELD(filter.collapse_recursion), NULL,
     "Fold direct and indirect recursion onto the function's outermost frame."},
    {"no-inline", 0, FG_OPTION_FLAG, FIELD(filter.no_inline), NULL,
     "Merge inlined frames into their callers."},
    {"frames", 0, FG_OPTION_CHOICE, FIELD(filter.frames), "auto|all|mixed|script",
     "Which native frames to show among a script's. With mixed, the interpreter's own are folded"
     " into its lines."},
    {"lines", 0, FG_OPTION_FLAG, FIELD(filter.lines), NULL,
     "Split each caller by the source line of the call."},
    {"own", 0, FG_OPTION_LIST, FIELD(own), "GLOB", FG_OWN_HELP},
    {"suppressions", 0, FG_OPTION_LIST, FIELD(suppressions), "FILE",
     "Count the leaks that a suppression file of Memcheck's matches as suppressed."},
    {"list-unused", 0, FG_OPTION_FLAG, FIELD(lists_unused), NULL,
     "Name the leak entries of those files that match nothing."},
    {"input", 0, FG_OPTION_CHOICE, FIELD(load.format), "auto|profile|folded|diff",
     "What the files are. With auto, folded text in which every line ends in two numbers is a"
     " two-column diff."},
    {"strict", 0, FG_OPTION_FLAG, FIELD(load.strict), NULL,
     "Refuse a folded line that has no count, instead of skipping it with a warning."},
    {0},
};

static const char *metric_name(const fg_profile *profile, size_t index)
{
    return fg_symbols_text(profile->symbols, profile->metrics.items[index].name);
}

// The tool option without which a metric is not recorded, or NULL.
static const char *recording_option(const char *name)
{
    fg_known_metric metric = fg_known_metrics_named(name);
    return metric == FG_KNOWN_METRICS ? NULL : fg_metric_definitions[metric].option;
}

const fg_metric *fg_input_metric(const fg_profile *profile, const char *name, const char *path)
{
    const fg_metric *metric = fg_profile_metric(profile, name);
    if (metric)
        return metric;
    fg_suggestion suggestion = fg_suggest_start(name, fg_length(name));
    fg_chars text = {0};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fg_suggest_offer(&suggestion, metric_name(profile, i));
        if (!i || !(profile->metrics.items[i].flags & FG_METRIC_DETAIL))
            fg_chars_format(&text, "%s%s", i ? ", " : "", metric_name(profile, i));
    }
    if (recording_option(name))
        fg_chars_format(&text, "; record it with %s", recording_option(name));
    else if (suggestion.best)
        fg_chars_format(&text, "; did you mean %s?", suggestion.best);
    fg_print_error("%s has no metric '%s', only %s", fg_load_display_name(path), name, text.items);
    FG_RELEASE(&text);
    return NULL;
}

void fg_input_print_warnings(const fg_profile *profile)
{
    for (size_t i = 0; i < profile->warnings.count; i++)
        fg_print_warning("%s", fg_symbols_text(profile->symbols, profile->warnings.items[i]));
}

// Reads the files into `profile`. A two-column diff's first column goes to `before`, if it is
// given.
static bool load(const fg_input_options *options, const char *const *paths, size_t count,
                 fg_input *input, fg_profile *profile, fg_profile *before)
{
    fg_messages messages = {0};
    fg_loaded loaded;
    fg_load_joined(paths, count, &options->load, input->symbols, &loaded, &messages);
    *profile = loaded.profile;
    input->has_blank_frames = loaded.has_blank_frames;
    input->is_folded = loaded.format != FG_FORMAT_PROFILE;
    bool succeeded = fg_print_messages(&messages);
    bool is_diff = succeeded && loaded.format == FG_FORMAT_DIFF;
    if (is_diff && before) {
        *before = loaded.before;
        input->is_pair = true;
        return true;
    }
    if (is_diff)
        fg_print_note("%s: using the second column; 'flamegrind diff' compares the two",
                      fg_load_display_name(*paths));
    fg_profile_release(&loaded.before);
    return succeeded;
}

// The name that --metric gave, or else the first one that both profiles have.
static const char *chosen_metric(const fg_input_options *options, const fg_input *input)
{
    if (options->metric)
        return options->metric;
    for (size_t i = 0; input->is_pair && i < input->profile.metrics.count; i++)
        if (fg_profile_metric(&input->before, metric_name(&input->profile, i)))
            return metric_name(&input->profile, i);
    bool only_before_says =
        input->is_pair && fg_text_equal(metric_name(&input->profile, 0), FG_UNNAMED_METRIC);
    return metric_name(only_before_says ? &input->before : &input->profile, 0);
}

static bool finish(const fg_input_options *options, const char *before_path, const char *path,
                   fg_input *input)
{
    fg_profile *profiles[] = {&input->profile, &input->before};
    if (!fg_suppression_files_apply(options, profiles, input->is_pair ? 2 : 1))
        return false;
    const char *name = chosen_metric(options, input);
    fg_load_name_counts(&input->profile, name);
    fg_load_name_counts(&input->before, name);
    input->metric = fg_input_metric(&input->profile, name, path);
    if (!input->metric || (input->is_pair && !fg_input_metric(&input->before, name, before_path)))
        return false;
    if (input->is_pair)
        fg_pairing_apply(&input->before, &input->profile);
    fg_messages messages = {0};
    fg_category_claim(input->symbols, options->own.items, options->own.count, &messages);
    fg_filter_apply(&options->filter, profiles, input->is_pair ? 2 : 1, &messages);
    if (input->is_pair && options->filter.lines) // which makes new functions
        fg_pairing_apply(&input->before, &input->profile);
    return fg_print_messages(&messages);
}

bool fg_input_read(const fg_input_options *options, const char *path, fg_input *input)
{
    *input = (fg_input){.symbols = fg_symbols_create()};
    return load(options, &path, 1, input, &input->profile, NULL) &&
           finish(options, path, path, input);
}

bool fg_input_read_any(const fg_input_options *options, const fg_texts *paths, fg_input *input)
{
    *input = (fg_input){.symbols = fg_symbols_create()};
    return load(options, paths->items, paths->count, input, &input->profile, &input->before) &&
           finish(options, *paths->items, *paths->items, input);
}

bool fg_input_read_pair(const fg_input_options *options, const fg_texts *paths, fg_input *input)
{
    const char *before = paths->items[0], *after = FG_LAST(paths);
    if (paths->count == 1) {
        if (!fg_input_read_any(options, paths, input))
            return false;
        if (!input->is_pair)
            fg_print_error("%s is not a two-column diff: give a second file to compare it with",
                           fg_load_display_name(after));
        return input->is_pair;
    }
    *input = (fg_input){.symbols = fg_symbols_create(), .is_pair = true};
    if (fg_text_equal(before, "-") && fg_text_equal(after, "-")) {
        fg_print_error("only one of the files can be standard input");
        return false;
    }
    // Shared symbols keep the lines and checksums that they see first: those of today's source.
    return load(options, &after, 1, input, &input->profile, NULL) &&
           load(options, &before, 1, input, &input->before, NULL) &&
           finish(options, before, after, input);
}

bool fg_input_read_unfiltered(const fg_input_options *options, const char *path,
                              fg_symbols *symbols, fg_profile *profile)
{
    bool succeeded = load(options, &path, 1, &(fg_input){.symbols = symbols}, profile, NULL);
    if (options->metric)
        fg_load_name_counts(profile, options->metric);
    return succeeded;
}

void fg_input_put_first(fg_profile *profile, const fg_metric *metric)
{
    fg_metric *metrics = profile->metrics.items, chosen = *metric;
    for (size_t i = (size_t)(metric - metrics); i; i--)
        metrics[i] = metrics[i - 1];
    metrics[0] = chosen;
}

void fg_input_release(fg_input *input)
{
    fg_profile_release(&input->profile);
    fg_profile_release(&input->before);
    fg_symbols_destroy(input->symbols);
    *input = (fg_input){0};
}
