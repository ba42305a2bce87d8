// flamegrind fold: one metric as canonical folded text.
#include "config.h"

#include "base/hosted/output_file.h"
#include "cli/input.h"
#include "profile/folded.h"

typedef struct {
    const char *output;
} fold_settings;

static bool write_folded(const fg_input *input, const char *path)
{
    fg_output_file file;
    if (!fg_output_file_open_text(&file, path))
        return false;
    fg_input_print_warnings(&input->profile);
    fg_folded_write(&input->profile, input->metric, FG_FOLDED_NO_LIMIT, &file.output);
    return fg_output_file_commit(&file);
}

static int fold(const fg_invocation *invocation)
{
    const fold_settings *settings = invocation->settings;
    fg_input input;
    bool succeeded = fg_input_read(&invocation->input, invocation->operands.items[0], &input) &&
                     write_folded(&input, settings->output);
    fg_input_release(&input);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"output", 'o', FG_OPTION_OUTPUT, offsetof(fold_settings, output), "OUT",
     "Write to this file instead of standard output."},
    {0},
};

const fg_command fg_fold_command = {
    .name = "fold",
    .usage = "[OPTION...] FILE",
    .summary = "Print one metric as folded text, for other flame graph tools.",
    .description = "Prints one metric as canonical folded text: a line for each stack, with equal"
                   " stacks summed and no zero lines, in UTF-8 and sorted bytewise.",
    .options = options,
    .settings_size = sizeof(fold_settings),
    .reads_profiles = true,
    .least_operands = 1,
    .most_operands = 1,
    .run = fold,
};
