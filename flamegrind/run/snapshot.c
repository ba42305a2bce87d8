#include "config.h"

#include "run/snapshot.h"

#include "base/hosted/print.h"
#include "base/text.h"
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

static void ask(long pid, const fg_snapshot_options *options, fg_chars *answer)
{
    enum { PROGRAM, PID, TIMEOUT, PREFIX, REQUEST, WORDS };
    fg_chars words[WORDS] = {{0}};
    const char *launcher = FG_VALGRIND;
    int folder_length = (int)(fg_text_base_name(launcher) - launcher);
    fg_chars_format(&words[PROGRAM], "%.*svgdb", folder_length, launcher);
    fg_chars_format(&words[PID], "--pid=%ld", pid);
    fg_chars_format(&words[TIMEOUT], "--cmd-time-out=%" PRIu64, options->timeout);
    append_pipe_prefix(pid, &words[PREFIX]);
    fg_chars_format(&words[REQUEST], "%s %s", options->reset ? "dump" : "snapshot", options->name);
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

// Appends the path that the answer names, or else prints the answer as errors.
static bool read_answer(long pid, char *answer, fg_chars *path)
{
    static const char wrote[] = "\nwrote ";
    char *found = strstr(answer, wrote);
    if (found) {
        found += strlen(wrote);
        fg_chars_append(path, found, strcspn(found, "\n"));
        return true;
    }
    fg_print_error("process %ld wrote no snapshot", pid);
    for (char *line; (line = strsep(&answer, "\n"));)
        if (*line && !fg_text_starts_with(line, "sending command"))
            fg_print_error("%s", line);
    return false;
}

bool fg_snapshot_take(const char *process, const fg_snapshot_options *options, fg_chars *path)
{
    long pid = find_process(process);
    if (!pid)
        return false;
    fg_chars answer = {0};
    fg_chars_append_text(&answer, "\n");
    ask(pid, options, &answer);
    bool succeeded = read_answer(pid, answer.items, path);
    FG_RELEASE(&answer);
    return succeeded;
}
