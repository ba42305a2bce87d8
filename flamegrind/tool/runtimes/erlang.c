// Erlang, through its perf map. A function is "$lists:map/2" there, after a line for its prologue.
#include "base/text.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

static bool recognize(fg_mapped_object *object)
{
    const fg_symbols *symbols = fg_state.tracker->symbols;
    const char *path = fg_symbols_text(symbols, symbols->objects.items[object->id].path);
    return fg_text_equal(fg_text_base_name(path), "beam.smp");
}

static bool name_generated(const char *line, fg_code *code)
{
    static const char prologue[] = "-CodeInfoPrologue";
    static fg_chars name;
    line += *line == '$';
    bool is_prologue = fg_text_ends_with(line, prologue);
    name.count = 0;
    fg_chars_append(&name, line, fg_length(line) - (is_prologue ? fg_length(prologue) : 0));
    *code = fg_perf_map_plain_name(name.items);
    code->traits |= is_prologue ? FG_PERF_MAP_HOLDS_ENTRY : 0;
    return true;
}

static void complete(fg_profile *profile)
{
    if (fg_perf_map_is_used())
        fg_script_names_runtime(profile, "Erlang");
    else if (fg_perf_map_is_missed())
        fg_warnings_add(profile, "Erlang's functions have no names. 'flamegrind run "
                                 "--language=auto' gives it the flag for that: +JPperf map.");
}

const fg_language_runtime fg_erlang = {
    .recognize = recognize, .name_generated = name_generated, .complete = complete};
