// flamegrind snapshot, start and stop: remote control of a running process.
#include "config.h"

#include "base/hosted/output_file.h"
#include "cli/command.h"
#include "run/remote_client.h"

typedef struct {
    fg_remote_action action;
    bool reset;
} action_settings;

static int send_action(const fg_invocation *invocation)
{
    const action_settings *settings = invocation->settings;
    fg_remote_action action = settings->action;
    if (settings->reset)
        action.kind = FG_REMOTE_SNAPSHOT_AND_RESET;
    fg_chars paths = {0};
    bool succeeded = fg_remote_client_send(invocation->operands.items[0], action, &paths);
    succeeded &= !paths.count || fg_output_file_write(NULL, &paths);
    FG_RELEASE(&paths);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

enum { TIMEOUT_OPTION = 2 };

static const fg_command_option options[] = {
    {"name", 0, FG_OPTION_TEXT, offsetof(action_settings, action.name), "NAME",
     "Record this name in the snapshot."},
    {"reset", 0, FG_OPTION_FLAG, offsetof(action_settings, reset), NULL,
     "Start the counts from zero once the snapshot is written."},
    [TIMEOUT_OPTION] =
        {"timeout", 0, FG_OPTION_NUMBER, offsetof(action_settings, action.timeout), "SECONDS",
         "Give up if a process has not taken the request by then. The default is 30."},
    {0},
};

#define REMOTE_COMMAND(kind)                                                                       \
    .usage = "[OPTION...] PID", .settings_size = sizeof(action_settings),                          \
    .defaults = &(action_settings){.action = {kind, "", 30}}, .least_operands = 1,                 \
    .most_operands = 1, .run = send_action

#define PID_HELP " PID is that of a process, or of a 'flamegrind run' for all of its processes."

const fg_command fg_snapshot_command = {
    .name = "snapshot",
    .summary = "Make a running process write a profile, and go on.",
    .description = "Makes a process that runs under the tool write a whole profile and go on, and"
                   " prints the profile's path." PID_HELP
                   " The main process's path comes first. Compare two with 'flamegrind diff'.",
    .options = options,
    REMOTE_COMMAND(FG_REMOTE_SNAPSHOT),
};

const fg_command fg_start_command = {
    .name = "start",
    .summary = "Make a running process start counting.",
    .description = "Starts counting, as FLAMEGRIND_START() does, in a process that was run with"
                   " --collect-atstart=no or has been stopped." PID_HELP,
    .options = options + TIMEOUT_OPTION,
    REMOTE_COMMAND(FG_REMOTE_START),
};

const fg_command fg_stop_command = {
    .name = "stop",
    .summary = "Make a running process stop counting, and go on.",
    .description = "Stops counting, as FLAMEGRIND_STOP() does. The process goes on, and keeps what"
                   " it has counted." PID_HELP,
    .options = options + TIMEOUT_OPTION,
    REMOTE_COMMAND(FG_REMOTE_STOP),
};
