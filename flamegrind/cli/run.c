// flamegrind run: records a program, prints a summary and writes the page.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/run_options.h"
#include "cli/run_page.h"
#include "run/installation.h"
#include "run/process.h"
#include "run/run_others.h"
#include "run/run_progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

typedef struct {
    fg_run_page page;
    bool without_progress;
} run_settings;

typedef struct {
    fg_run_status status;
    fg_progress progress;
} run_watch;

static void tick(void *data, bool is_pausing)
{
    run_watch *watch = data;
    fg_run_status_update(&watch->status);
    fg_run_process total = fg_run_status_total(&watch->status);
    if (is_pausing)
        fg_progress_hide(&watch->progress);
    else
        fg_progress_show(&watch->progress, total.instructions, total.live_bytes);
}

// Returns the wait status, or -1.
static int record(const fg_invocation *invocation, run_watch *watch)
{
    fg_chars status_option = {0};
    fg_chars_format(&status_option, "--status-file=%s", watch->status.path);
    const char *start[] = {FG_VALGRIND, "--tool=flamegrind", "-q", status_option.items};
    fg_texts words = {0};
    for (size_t i = 0; i < FG_COUNT_OF(start); i++)
        FG_PUSH(&words, start[i]);
    for (size_t i = 0; i < invocation->passed_on.count; i++)
        FG_PUSH(&words, invocation->passed_on.items[i]);
    FG_PUSH(&words, "--");
    for (size_t i = 0; i < invocation->operands.count; i++)
        FG_PUSH(&words, invocation->operands.items[i]);
    FG_PUSH(&words, NULL);
    int wait_status = fg_process_run(words.items, &watch->status.first_pid, tick, watch);
    watch->status.outliving = fg_run_others_await(status_option.items);
    fg_run_status_update(&watch->status);
    FG_RELEASE(&words);
    FG_RELEASE(&status_option);
    return wait_status;
}

// Returns whether `run` should end as the program did, and not with an error of its own.
static bool conclude(const fg_invocation *invocation, const fg_run_status *status, int wait_status)
{
    const run_settings *settings = invocation->settings;
    bool has_page = status->profiles.count && fg_run_page_write(status, &settings->page);
    for (size_t i = 0; i < status->failed.count; i++)
        fg_print_error("could not write %s", status->failed.items[i]);
    if (status->profiles.count || status->failed.count)
        return has_page && !status->failed.count;
    if (WIFSIGNALED(wait_status))
        fg_print_error("no profile: the process was ended (%s) before it could write one",
                       strsignal(WTERMSIG(wait_status)));
    else
        fg_print_error("no profile: Valgrind stopped, with status %d, before it wrote one",
                       WEXITSTATUS(wait_status));
    return WIFSIGNALED(wait_status);
}

static bool prepare(const fg_invocation *invocation)
{
    const run_settings *settings = invocation->settings;
    for (size_t i = 0; i < invocation->passed_on.count; i++) {
        const char *option = invocation->passed_on.items[i];
        if (fg_text_starts_with(option, "--tool=") ||
            fg_text_starts_with(option, "--status-file")) {
            fg_print_error("run sets %.*s itself: leave it out", (int)strcspn(option, "="), option);
            return false;
        }
    }
    unsetenv("VALGRIND_LIB");
    if (!fg_installation_check_valgrind() || !fg_output_file_check(settings->page.path))
        return false;
    char *folder = fg_installation_tool_folder();
    bool is_ready = folder && !setenv("VALGRIND_LIB", folder, true);
    fg_host_release(folder);
    return is_ready;
}

static int run(const fg_invocation *invocation)
{
    const run_settings *settings = invocation->settings;
    run_watch watch;
    if (!prepare(invocation) || !fg_run_status_open(&watch.status))
        return FG_EXIT_ERROR;
    watch.progress = fg_progress_start(!settings->without_progress && !settings->page.is_quiet);
    int wait_status = record(invocation, &watch);
    fg_run_status_remove_file(&watch.status);
    bool succeeded = wait_status != -1 && conclude(invocation, &watch.status, wait_status);
    fg_run_status_release(&watch.status);
    return succeeded ? fg_process_imitate(wait_status) : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"output", 'o', FG_OPTION_OUTPUT, offsetof(run_settings, page.path), "PAGE",
     "Where to write the page, or an image if the name ends in .svg. The default is the profile's"
     " name followed by .html."},
    {"no-source", 0, FG_OPTION_FLAG, offsetof(run_settings, page.without_source), NULL,
     "Do not put your own source files into the page."},
    {"no-progress", 0, FG_OPTION_FLAG, offsetof(run_settings, without_progress), NULL,
     "Do not show progress in the terminal's last row."},
    {"quiet", 'q', FG_OPTION_FLAG, offsetof(run_settings, page.is_quiet), NULL,
     "Show neither progress nor the summary."},
    {0},
};

const fg_command fg_run_command = {
    .name = "run",
    .usage = "[OPTION...] [-o PAGE] [--] PROGRAM [ARG...]",
    .summary = "Profile a program, print its hot spots and write its flame graph.",
    .description =
        "Runs a program under the tool, prints a summary on standard error, and writes one page of"
        " all its processes. Input, output and exit status are the program's, but the status is 2"
        " if a file cannot be written. After Ctrl-C you still get the profile and the page."
        " Valgrind's other options are passed on too.",
    .options = options,
    .settings_size = sizeof(run_settings),
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .passes_on = fg_run_tool_options,
    .run = run,
};
