#include "config.h"

#include "run/supervise.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "run/installation.h"
#include "run/languages.h"
#include "run/others.h"
#include "run/process.h"
#include "run/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

typedef struct {
    fg_status status;
    fg_progress progress;
} run_watch;

static void tick(void *data, bool is_pausing)
{
    run_watch *watch = data;
    fg_status_update(&watch->status);
    fg_status_process total = fg_status_total(&watch->status);
    if (is_pausing)
        fg_progress_hide(&watch->progress);
    else
        fg_progress_show(&watch->progress, total.instructions, total.live_bytes);
}

// Returns the wait status, or -1.
static int record(const fg_texts *command, const fg_texts *tool_options, run_watch *watch)
{
    fg_chars status_option = {0};
    fg_chars_format(&status_option, "--status-file=%s", watch->status.path);
    const char *start[] = {FG_VALGRIND, "--tool=flamegrind", "-q", status_option.items};
    fg_texts words = {0};
    for (size_t i = 0; i < FG_COUNT_OF(start); i++)
        FG_PUSH(&words, start[i]);
    fg_languages_add_command(command, tool_options, &words);
    FG_PUSH(&words, NULL);
    time_t start_time = time(NULL);
    int wait_status = fg_process_run(words.items, &watch->status.first_pid, tick, watch);
    fg_others_await(status_option.items);
    fg_status_update(&watch->status);
    for (size_t i = 0; i < watch->status.images.count; i++) {
        fg_status_image *image = &watch->status.images.items[i];
        image->still_runs =
            !image->is_finished && fg_others_has_marker(image->pid, status_option.items);
    }
    fg_status_update(&watch->status); // one may have finished just before it was looked for
    fg_status_use_latest(&watch->status);
    fg_languages_remove_maps(tool_options, &watch->status, start_time);
    FG_RELEASE(&words);
    FG_RELEASE(&status_option);
    return wait_status;
}

// Returns whether `run` should end as the program did, and not with an error of its own.
static bool conclude(const fg_supervise_options *options, const fg_status *status, int wait_status)
{
    bool has_page = status->profiles.count && fg_results_present(status, &options->results);
    for (size_t i = 0; i < status->failed.count; i++)
        fg_print_error("could not write %s", status->failed.items[i]);
    if (status->profiles.count || status->failed.count)
        return has_page && !status->failed.count;
    if (WIFSIGNALED(wait_status))
        fg_print_error("no profile: the process was ended (%s) before it could write one;"
                       " --snapshot-every=SECONDS keeps a recent one",
                       strsignal(WTERMSIG(wait_status)));
    else
        fg_print_error("no profile: Valgrind stopped, with status %d, before it wrote one",
                       WEXITSTATUS(wait_status));
    return WIFSIGNALED(wait_status);
}

static bool prepare(const fg_texts *tool_options, const fg_supervise_options *options)
{
    for (size_t i = 0; i < tool_options->count; i++) {
        const char *option = tool_options->items[i];
        if (fg_text_starts_with(option, "--tool=") ||
            fg_text_starts_with(option, "--status-file")) {
            fg_print_error("run sets %.*s itself: leave it out", (int)strcspn(option, "="), option);
            return false;
        }
    }
    unsetenv("VALGRIND_LIB");
    if (!fg_installation_check_valgrind() || !fg_output_file_check(options->results.path))
        return false;
    char *folder = fg_installation_tool_folder();
    bool is_ready = folder && !setenv("VALGRIND_LIB", folder, true);
    fg_host_release(folder);
    return is_ready;
}

int fg_supervise_run(const fg_texts *command, const fg_texts *tool_options,
                     const fg_supervise_options *options)
{
    run_watch watch;
    if (!prepare(tool_options, options) || !fg_status_open(&watch.status))
        return FG_EXIT_ERROR;
    watch.progress = fg_progress_start(!options->without_progress && !options->results.is_quiet);
    int wait_status = record(command, tool_options, &watch);
    fg_status_remove_file(&watch.status);
    bool succeeded = wait_status != -1 && conclude(options, &watch.status, wait_status);
    fg_status_release(&watch.status);
    return succeeded ? fg_process_imitate(wait_status) : FG_EXIT_ERROR;
}
