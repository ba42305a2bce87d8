#include "tool/runtimes/script_names.h"

#include "base/text.h"
#include "tool/state.h"

fg_file_id fg_script_names_file(const fg_chars *path)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    const char *text = path->count ? path->items : "<unknown>";
    return fg_symbols_file(symbols,
                           (fg_file){.path = fg_strings_intern_text(&symbols->strings, text)});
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
