// flamegrind merge: the sum of many profiles.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "cli/input.h"
#include "cli/side_files.h"
#include "cli/suppression_files.h"
#include "profile/folded.h"
#include "profile/known_metrics.h"
#include "profile/write.h"
#include "transform/merge.h"

typedef struct {
    const char *output;
    bool separate;
} merge_settings;

static bool add_file(fg_merge *merge, const fg_invocation *invocation, const char *path)
{
    const merge_settings *settings = invocation->settings;
    const char *name = fg_load_display_name(path);
    fg_profile part;
    fg_messages messages = {0};
    fg_input_options options = invocation->input;
    options.load.keeps_addresses = true;
    bool succeeded = fg_input_read_unfiltered(&options, path, merge->profile.symbols, &part) &&
                     fg_merge_add(merge, &part, name, settings->separate ? name : NULL, &messages);
    fg_profile_release(&part);
    return fg_print_messages(&messages) && succeeded;
}

static bool write_sum(const fg_profile *sum, const char *path)
{
    fg_output_file file;
    if (!fg_output_file_open_text(&file, path))
        return false;
    if (fg_output_file_has_ending(path, ".folded"))
        fg_folded_write(sum, sum->metrics.items, FG_FOLDED_NO_LIMIT, &file.output);
    else
        fg_write_profile(sum, &file.output);
    return fg_output_file_commit(&file);
}

static bool finish(fg_merge *merge, const fg_invocation *invocation)
{
    const merge_settings *settings = invocation->settings;
    fg_profile *sum = &merge->profile;
    fg_merge_finish(merge);
    if (!fg_suppression_files_apply(&invocation->input, &sum, 1))
        return false;
    if (invocation->input.metric) {
        const fg_metric *metric = fg_input_metric(sum, invocation->input.metric, "the input");
        if (!metric)
            return false;
        fg_input_put_first(sum, metric);
    }
    fg_messages messages = {0};
    fg_filter_apply(&invocation->input.filter, &sum, 1, &messages);
    fg_input_print_warnings(sum);
    if (!fg_print_messages(&messages) || !write_sum(sum, settings->output))
        return false;
    if (merge->parts > 1 && fg_known_metrics_find(sum, FG_PEAK))
        fg_print_note("merged %zu files; peak is now the sum of their own peaks: an upper bound,"
                      " since those need not coincide",
                      merge->parts);
    return true;
}

static int merge_files(const fg_invocation *invocation)
{
    const merge_settings *settings = invocation->settings;
    if (!fg_output_file_check(settings->output))
        return FG_EXIT_ERROR;
    fg_symbols *symbols = fg_symbols_create();
    const fg_texts *paths = &invocation->operands;
    fg_side_files_warn_of_snapshots(paths);
    fg_merge merge;
    fg_merge_init(&merge, symbols);
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < paths->count; i++)
        succeeded = add_file(&merge, invocation, paths->items[i]);
    succeeded = succeeded && finish(&merge, invocation);
    fg_merge_release(&merge);
    fg_symbols_destroy(symbols);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"output", 'o', FG_OPTION_TEXT, offsetof(merge_settings, output), "OUT",
     "Write to this file instead of standard output. It can be one of the inputs. A name that ends"
     " in .folded gets one metric as folded text, and one that ends in .gz is compressed."},
    {"separate", 0, FG_OPTION_FLAG, offsetof(merge_settings, separate), NULL,
     "Put each file's stacks under a root frame with the file's name."},
    {0},
};

const fg_command fg_merge_command = {
    .name = "merge",
    .usage = "[OPTION...] -o OUT FILE...",
    .summary = "Sum the profiles of many processes, runs or machines.",
    .description =
        "Sums profiles into one, with all their metrics; --metric says which comes first. The"
        " result's peak is the sum of each process's own peak, which is an upper bound on what they"
        " held at once. It has no timeline. The folded files and the page of a profile that is"
        " also given are left out, so flamegrind.out.* counts nothing twice.",
    .options = options,
    .settings_size = sizeof(merge_settings),
    .reads_profiles = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = merge_files,
};
