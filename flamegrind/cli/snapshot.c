// flamegrind snapshot: makes a running process write a profile, through Valgrind's vgdb.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "base/text.h"
#include "cli/command.h"
#include "run/process.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    bool reset;
    uint64_t timeout;
} snapshot_settings;

// Leaves `target` empty if the link cannot be read.
static void read_link(const char *path, char target[PATH_MAX])
{
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[FG_MAX(length, 0)] = '\0';
}

static bool runs_program(long pid, const char *glob)
{
    char path[64], program[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%ld/exe", pid);
    read_link(path, program);
    return fg_text_matches_glob(glob, fg_text_base_name(program));
}

// A shell gives its user the id of `flamegrind run`, whose child is the process to ask.
static long first_child(long pid)
{
    char path[64], children[32] = "";
    (void)snprintf(path, sizeof path, "/proc/%ld/task/%ld/children", pid, pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    bool is_read = fgets(children, sizeof children, file);
    (void)fclose(file);
    return is_read ? strtol(children, NULL, 10) : 0;
}

// Returns 0 after printing why there is no such process.
static long find_process(const char *text)
{
    char *end = NULL;
    long pid = strtol(text, &end, 10);
    if (*end || pid <= 0 || pid > INT_MAX) {
        fg_print_error("'%s' is not a process id", text);
        return 0;
    }
    if (kill((pid_t)pid, 0)) {
        fg_print_error("process %ld: %s", pid, strerror(errno));
        return 0;
    }
    long profiled = runs_program(pid, "flamegrind") ? first_child(pid) : pid;
    if (runs_program(profiled, "flamegrind-*-linux*"))
        return profiled;
    fg_print_error("process %ld is not running under Flamegrind: start it with 'flamegrind run'",
                   pid);
    return 0;
}

// The process may have another TMPDIR or --vgdb-prefix. It keeps the pipe that shows which.
static void append_pipe_prefix(long pid, fg_chars *option)
{
    char pattern[64], marker[64], target[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "/proc/%ld/fd/*", pid);
    (void)snprintf(marker, sizeof marker, "-from-vgdb-to-%ld-by-", pid);
    glob_t descriptors;
    if (glob(pattern, GLOB_NOSORT, NULL, &descriptors))
        return;
    for (size_t i = 0; i < descriptors.gl_pathc && !option->count; i++) {
        read_link(descriptors.gl_pathv[i], target);
        const char *end = strstr(target, marker);
        if (end)
            fg_chars_format(option, "--vgdb-prefix=%.*s", (int)(end - target), target);
    }
    globfree(&descriptors);
}

static void ask(long pid, const snapshot_settings *settings, fg_chars *answer)
{
    enum { PROGRAM, PID, TIMEOUT, PREFIX, REQUEST, WORDS };
    fg_chars words[WORDS] = {{0}};
    const char *launcher = FG_VALGRIND;
    int folder_length = (int)(fg_text_base_name(launcher) - launcher);
    fg_chars_format(&words[PROGRAM], "%.*svgdb", folder_length, launcher);
    fg_chars_format(&words[PID], "--pid=%ld", pid);
    fg_chars_format(&words[TIMEOUT], "--cmd-time-out=%" PRIu64, settings->timeout);
    append_pipe_prefix(pid, &words[PREFIX]);
    fg_chars_format(&words[REQUEST], "%s %s", settings->reset ? "dump" : "snapshot",
                    settings->name);
    const char *command[WORDS + 1] = {NULL};
    for (size_t i = 0; i < WORDS; i++)
        command[i] = words[i].items;
    if (words[PREFIX].count)
        fg_process_capture(command, answer);
    else
        fg_chars_append_text(answer, "it takes no requests; was it started with --vgdb=no?");
    for (size_t i = 0; i < WORDS; i++)
        FG_RELEASE(&words[i]);
}

// Prints the path that the answer names, or else the answer as errors.
static bool report(long pid, char *answer)
{
    static const char wrote[] = "\nwrote ";
    char *found = strstr(answer, wrote);
    if (found) {
        found += strlen(wrote);
        fg_chars line = {0};
        fg_chars_format(&line, "%.*s\n", (int)strcspn(found, "\n"), found);
        bool succeeded = fg_output_file_write(NULL, &line);
        FG_RELEASE(&line);
        return succeeded;
    }
    fg_print_error("process %ld wrote no snapshot", pid);
    for (char *line; (line = strsep(&answer, "\n"));)
        if (*line && !fg_text_starts_with(line, "sending command"))
            fg_print_error("%s", line);
    return false;
}

static int snapshot(const fg_invocation *invocation)
{
    long pid = find_process(invocation->operands.items[0]);
    if (!pid)
        return FG_EXIT_ERROR;
    fg_chars answer = {0};
    fg_chars_append_text(&answer, "\n");
    ask(pid, invocation->settings, &answer);
    bool succeeded = report(pid, answer.items);
    FG_RELEASE(&answer);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"name", 0, FG_OPTION_TEXT, offsetof(snapshot_settings, name), "NAME",
     "Record this name in the snapshot."},
    {"reset", 0, FG_OPTION_FLAG, offsetof(snapshot_settings, reset), NULL,
     "Start the counts from zero once the snapshot is written."},
    {"timeout", 0, FG_OPTION_NUMBER, offsetof(snapshot_settings, timeout), "SECONDS",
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
    .settings_size = sizeof(snapshot_settings),
    .defaults = &(snapshot_settings){.name = "", .timeout = 30},
    .least_operands = 1,
    .most_operands = 1,
    .run = snapshot,
};
