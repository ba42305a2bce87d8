#include "tool/runtimes/script_names.h"

#include "base/text.h"
#include "tool/state.h"

// A relative path only holds in the folder that the program is in. Names such as <string> are none.
static const char *make_absolute(const char *path)
{
    static fg_chars absolute;
    char folder[VKI_PATH_MAX];
    struct vg_stat status;
    SSizeT length = *path == '/' || sr_isError(VG_(stat)(path, &status))
                        ? 0
                        : VG_(readlink)("/proc/self/cwd", folder, sizeof folder);
    if (length <= 0)
        return path;
    absolute.count = 0;
    fg_chars_append(&absolute, folder, (size_t)length);
    FG_APPEND(&absolute, length > 1 ? "/" : "", fg_text_starts_with(path, "./") ? path + 2 : path);
    return absolute.items;
}

// A path keeps the meaning that it first had, so a change of folder does not split its file.
fg_file_id fg_script_names_file(const fg_chars *path)
{
    static fg_map files; // by the path as it was given
    fg_symbols *symbols = fg_state.tracker->symbols;
    const char *text = path->count ? path->items : "<unknown>";
    fg_string_id given = fg_strings_intern_text(&symbols->strings, text);
    if (!fg_map_get(&files, given)) {
        fg_file file = {.path = fg_strings_intern_text(&symbols->strings, make_absolute(text))};
        fg_map_set(&files, given, fg_symbols_file(symbols, file));
    }
    return fg_map_get(&files, given);
}

void fg_script_names_anonymous(fg_chars *name, uint32_t line)
{
    char text[sizeof "<anonymous:>" + FG_NUMBER_SIZE];
    VG_(sprintf)(text, "<anonymous:%u>", line);
    fg_chars_append_text(name, text);
}

fg_function_id fg_script_names_function(const fg_chars *name, const fg_chars *path, uint32_t line)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_function function = {.name = name->count
                                        ? fg_symbols_frame_name(symbols, name->items, name->count)
                                        : fg_strings_intern_text(&symbols->strings, "[no name]"),
                            .kind = FG_KIND_SCRIPT,
                            .line = line};
    function.file = fg_script_names_file(path);
    return fg_symbols_function(symbols, function);
}

void fg_script_names_runtime(fg_profile *profile, const char *runtime)
{
    const char *earlier = fg_profile_fact(profile, "runtimes");
    fg_chars text = {0};
    fg_chars_append_text(&text, earlier ? earlier : "");
    fg_chars_append_text(&text, earlier ? ", " : "");
    fg_chars_append_text(&text, runtime);
    fg_profile_set_fact(profile, "runtimes", text.items);
    FG_RELEASE(&text);
}
