// flamegrind snapshot: makes a running process write a profile.
#include "config.h"

#include "base/hosted/output_file.h"
#include "cli/command.h"
#include "run/snapshot.h"

static int snapshot(const fg_invocation *invocation)
{
    fg_chars line = {0};
    bool succeeded = fg_snapshot_take(invocation->operands.items[0], invocation->settings, &line);
    fg_chars_append_text(&line, "\n");
    succeeded = succeeded && fg_output_file_write(NULL, &line);
    FG_RELEASE(&line);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"name", 0, FG_OPTION_TEXT, offsetof(fg_snapshot_options, name), "NAME",
     "Record this name in the snapshot."},
    {"reset", 0, FG_OPTION_FLAG, offsetof(fg_snapshot_options, reset), NULL,
     "Start the counts from zero once the snapshot is written."},
    {"timeout", 0, FG_OPTION_NUMBER, offsetof(fg_snapshot_options, timeout), "SECONDS",
     "Give up if the process has not taken the request by then. The default is 30."},
    {0},
};

const fg_command fg_snapshot_command = {
    .name = "snapshot",
    .usage = "[OPTION...] PID",
    .summary = "Make a running process write a profile, and go on.",
    .description = "Makes a process that runs under the tool write a whole profile and go on, and"
                   " prints the profile's path. PID is that of the process or of its"
                   " 'flamegrind run'. Compare two snapshots with 'flamegrind diff'.",
    .options = options,
    .settings_size = sizeof(fg_snapshot_options),
    .defaults = &(fg_snapshot_options){.name = "", .timeout = 30},
    .least_operands = 1,
    .most_operands = 1,
    .run = snapshot,
};
