// flamegrind symbolize: names a saved profile from debug files.
#include "config.h"

#include "base/hosted/output_file.h"
#include "base/hosted/print.h"
#include "cli/input.h"
#include "profile/write.h"
#include "symbolize/symbolize.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *output;
    fg_texts folders;
} symbolize_settings;

static bool add_folders(const fg_texts *folders, fg_debug_search *search)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (access(folders->items[i], R_OK)) {
            fg_print_error("cannot read --debug-dir=%s: %s", folders->items[i], strerror(errno));
            return false;
        }
        FG_PUSH(&search->folders, folders->items[i]);
    }
    return true;
}

static bool name_and_write(fg_profile *profile, fg_debug_library *library, const char *path)
{
    fg_symbolize_options options = {library, .inlines = true, .demangles = true, .is_later = true};
    fg_symbolize_result result = fg_symbolize_profile(profile, &options);
    fg_input_print_warnings(profile);
    for (size_t i = 0; i < library->objects.count; i++) {
        const fg_debug_info *info = library->objects.items[i];
        if (!info->dwarf && !info->problem.count)
            fg_print_note("no debug info was found for %s (%s%s)", info->path,
                          *info->build_id ? "build id " : "it has no build id", info->build_id);
    }
    fg_output_file file;
    if (!fg_output_file_open_text(&file, path))
        return false;
    fg_write_profile(profile, &file.output);
    if (!fg_output_file_commit(&file))
        return false;
    fg_print_note("found debug info for %zu of the %zu objects that had none", result.named,
                  result.named + result.left);
    return true;
}

static int symbolize(const fg_invocation *invocation)
{
    const symbolize_settings *settings = invocation->settings;
    const char *path = invocation->operands.items[0];
    fg_debug_library library = {0};
    if (!fg_output_file_check(settings->output) ||
        !add_folders(&settings->folders, &library.search)) {
        fg_debug_info_release_all(&library);
        return FG_EXIT_ERROR;
    }
    fg_loaded loaded;
    fg_messages messages = {0};
    fg_load_options reading = {.keeps_addresses = true};
    if (fg_load(path, &reading, fg_symbols_create(), &loaded, &messages) &&
        loaded.format != FG_FORMAT_PROFILE)
        fg_messages_fail(&messages, "%s is folded text, which has no addresses: give the profile",
                         fg_load_display_name(path));
    bool succeeded =
        fg_print_messages(&messages) && name_and_write(&loaded.profile, &library, settings->output);
    fg_symbols_destroy(loaded.profile.symbols);
    fg_load_release(&loaded);
    fg_debug_info_release_all(&library);
    return succeeded ? FG_EXIT_SUCCESS : FG_EXIT_ERROR;
}

static const fg_command_option options[] = {
    {"output", 'o', FG_OPTION_TEXT, offsetof(symbolize_settings, output), "OUT",
     "Write to this file instead of standard output. It can be the profile itself."},
    {"debug-dir", 0, FG_OPTION_LIST, offsetof(symbolize_settings, folders), "DIR",
     "Look here first, at any depth and under any name, for debug files or unstripped builds."},
    {0},
};

const fg_command fg_symbolize_command = {
    .name = "symbolize",
    .usage = "[--debug-dir=DIR] -o OUT PROFILE",
    .summary = "Name the profile of a stripped program from its debug files.",
    .description =
        "Gives names, inlined frames and source lines to the code that had none when the profile"
        " was recorded. Debug files are found by build id: in DIR, beside the object, in"
        " /usr/lib/debug and on the servers of DEBUGINFOD_URLS. A file from another build is never "
        "used.",
    .options = options,
    .settings_size = sizeof(symbolize_settings),
    .least_operands = 1,
    .most_operands = 1,
    .run = symbolize,
};
