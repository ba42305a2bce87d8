#include "config.h"

#include "run/languages.h"

#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// These are arguments, so that only this program gets them. Without the last two, Node leaves a log
// in the working folder. + is a temporary file.
static const char *const node_flags[] = {"--perf-basic-prof", "--interpreted-frames-native-stack",
                                         "--no-logfile-per-isolate", "--logfile=+"};

// Erlang is started by scripts, and by programs that become it.
static void prepare_erlang(const char *program, fg_texts *options)
{
    static const char *const launchers[] = {"erl", "escript", "elixir", "mix", "rebar3"};
    for (size_t i = 0; i < FG_COUNT_OF(launchers); i++) {
        if (!fg_text_equal(program, launchers[i]))
            continue;
        fg_chars flags = {0};
        const char *given = getenv("ERL_FLAGS");
        fg_chars_format(&flags, "+JPperf map %s", given ? given : "");
        setenv("ERL_FLAGS", flags.items, true);
        FG_RELEASE(&flags);
        FG_PUSH(options, "--trace-children=yes");
    }
}

static bool is_auto(const fg_texts *tool_options)
{
    for (size_t i = tool_options->count; i--;)
        if (fg_text_starts_with(tool_options->items[i], "--language="))
            return fg_text_equal(tool_options->items[i], "--language=auto");
    return false;
}

void fg_languages_add_command(const fg_texts *command, const fg_texts *tool_options,
                              fg_texts *words)
{
    const char *program = is_auto(tool_options) ? fg_text_base_name(command->items[0]) : "";
    prepare_erlang(program, words);
    for (size_t i = 0; i < tool_options->count; i++)
        FG_PUSH(words, tool_options->items[i]);
    FG_PUSH(words, "--");
    FG_PUSH(words, command->items[0]);
    bool is_node = fg_text_equal(program, "node") || fg_text_equal(program, "nodejs");
    for (size_t i = 0; is_node && i < FG_COUNT_OF(node_flags); i++)
        FG_PUSH(words, node_flags[i]);
    for (size_t i = 1; i < command->count; i++)
        FG_PUSH(words, command->items[i]);
}

void fg_languages_remove_maps(const fg_texts *tool_options, const fg_status *status, time_t start)
{
    for (size_t i = 0; is_auto(tool_options) && i < status->images.count; i++) {
        int pid = status->images.items[i].pid;
        char path[sizeof "/tmp/perf-.map" + FG_NUMBER_SIZE];
        (void)snprintf(path, sizeof path, "/tmp/perf-%d.map", pid);
        struct stat file;
        // Files get their times from a coarser clock.
        if (kill(pid, 0) && !lstat(path, &file) && file.st_uid == geteuid() &&
            file.st_mtime >= start - 1)
            (void)unlink(path);
    }
}
