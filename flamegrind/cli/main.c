// The flamegrind program: finds the command and hands it its arguments.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/suggest.h"
#include "profile/protocol.h"
#include "run/companion.h"
#include "run/installation.h"

#include <unistd.h>

static const fg_command *const commands[] = {
    &fg_run_command,       &fg_render_command,   &fg_fold_command,  &fg_report_command,
    &fg_annotate_command,  &fg_diff_command,     &fg_check_command, &fg_merge_command,
    &fg_export_command,    &fg_snapshot_command, &fg_start_command, &fg_stop_command,
    &fg_symbolize_command,
};

// Prints the text and releases it.
static int print(fg_chars *text)
{
    bool succeeded = fg_output_file_write(NULL, text);
    FG_RELEASE(text);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static int show_overview(void)
{
    fg_chars text = {0};
    fg_help_overview(commands, FG_COUNT_OF(commands), &text);
    return print(&text);
}

static int show_version(void)
{
    fg_chars text = {0};
    fg_chars_format(&text, "flamegrind %s, built against Valgrind %s (%s)\n", PACKAGE_VERSION,
                    FG_VALGRIND_VERSION, FG_VALGRIND);
    return print(&text);
}

static int show_tool_folder(void)
{
    char *folder = fg_installation_tool_folder();
    if (!folder)
        return FG_EXIT_ERROR;
    fg_chars text = {0};
    fg_chars_format(&text, "%s\n", folder);
    fg_host_release(folder);
    return print(&text);
}

static const struct {
    const char *name;
    int (*show)(void);
} questions[] = {
    {"--help", show_overview},
    {"-h", show_overview},
    {"help", show_overview},
    {"--version", show_version},
    {"--valgrind-lib", show_tool_folder},
};

static int run_command(const fg_command *command, char *const *arguments)
{
    fg_invocation invocation;
    fg_arguments_result result = fg_arguments_parse(command, arguments, &invocation);
    int status = FG_EXIT_ERROR;
    if (result == FG_ARGUMENTS_PARSED) {
        if (command->folds_interpreters && invocation.input.filter.frames == FG_FRAMES_AUTO)
            invocation.input.filter.frames = FG_FRAMES_MIXED;
        status = command->run(&invocation);
    } else if (result == FG_ARGUMENTS_ASK_FOR_HELP) {
        fg_chars text = {0};
        fg_help_command(command, &text);
        status = print(&text);
    }
    fg_arguments_release(command, &invocation);
    return status;
}

static int refuse_unknown(const char *word)
{
    const char *kind = *word == '-' ? "option" : "command";
    fg_suggestion suggestion = fg_suggest_start(word, fg_length(word));
    for (size_t i = 0; i < FG_COUNT_OF(commands); i++)
        fg_suggest_offer(&suggestion, commands[i]->name);
    for (size_t i = 0; i < FG_COUNT_OF(questions); i++)
        fg_suggest_offer(&suggestion, questions[i].name);
    if (suggestion.best)
        return fg_print_error("unknown %s '%s'; did you mean '%s'?", kind, word, suggestion.best);
    if (*word != '-' && !access(word, F_OK))
        return fg_print_error("unknown command '%s'; did you mean 'flamegrind %s %s'?", word,
                              access(word, X_OK) ? "render -o page.html" : "run", word);
    return fg_print_error("unknown %s '%s'; see 'flamegrind --help'", kind, word);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return fg_print_error("a command is missing: start with 'flamegrind run -- PROGRAM', or see"
                              " 'flamegrind --help'");
    if (fg_text_starts_with(argv[1], FG_COMPANION_OPTION))
        return fg_companion_serve(argv[1] + fg_length(FG_COMPANION_OPTION));
    bool asks_about_command = argc > 2 && fg_text_equal(argv[1], "help");
    const char *word = argv[asks_about_command ? 2 : 1];
    for (size_t i = 0; i < FG_COUNT_OF(commands); i++)
        if (fg_text_equal(word, commands[i]->name))
            return run_command(commands[i], asks_about_command ? (char *[]){"-h", NULL} : argv + 2);
    for (size_t i = 0; i < FG_COUNT_OF(questions); i++)
        if (fg_text_equal(word, questions[i].name))
            return questions[i].show();
    return refuse_unknown(word);
}
