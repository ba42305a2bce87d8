// Java. Its perf map is only written at exit, so until then a compiled method is known by the
// address at which it is entered. The interpreter and the stubs have a mapping to themselves, which
// is the first to run, and stay one frame.
#include "base/text.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

enum { ENTRY_ALIGNMENT = 16 };

static bool writes_map;
static Addr interpreter;
static FG_ARRAY(fg_function_id) methods;

// Tools such as javac take it after -J.
static bool has_flag(const char *flag)
{
    static const char *const variables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                            "_JAVA_OPTIONS"};
    bool is_given = false;
    for (size_t i = 0; i < FG_COUNT_OF(variables); i++)
        is_given |= fg_text_find(fg_peek_variable(variables[i]), flag) != NULL;
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        is_given |= fg_text_ends_with(*(const HChar **)VG_(indexXA)(VG_(args_for_client), i), flag);
    return is_given;
}

static bool recognize(fg_mapped_object *object)
{
    if (!fg_peek_symbol(object, "gHotSpotVMStructs"))
        return false;
    writes_map = has_flag("-XX:+DumpPerfMapAtExit") && has_flag("-XX:-MethodFlushing");
    return true;
}

static void find_unlisted(Addr address, fg_routine *routine)
{
    if (!interpreter)
        interpreter = routine->range.start;
    if (!writes_map || routine->range.start == interpreter || address % ENTRY_ALIGNMENT)
        return;
    fg_symbols *symbols = fg_state.tracker->symbols;
    size_t count = symbols->functions.count;
    char name[sizeof "[jit 0x]" + FG_NUMBER_SIZE];
    VG_(sprintf)(name, "[jit 0x%lx]", address);
    fg_function method = {.name = fg_strings_intern_text(&symbols->strings, name),
                          .kind = FG_KIND_JITTED,
                          .offset = address};
    routine->code = (fg_code){fg_symbols_function(symbols, method), FG_CODE_ENTRY};
    routine->is_entered_anywhere = true;
    if (routine->code.function >= count)
        FG_PUSH(&methods, routine->code.function);
}

static void complete(fg_profile *profile)
{
    fg_symbols *symbols = profile->symbols;
    for (size_t i = 0; i < methods.count; i++) {
        fg_routine listed = {0};
        if (!fg_perf_map_find(symbols->functions.items[methods.items[i]].offset, &listed))
            continue;
        fg_function *functions = symbols->functions.items;
        functions[methods.items[i]] = functions[listed.code.function];
    }
    if (writes_map)
        fg_script_names_runtime(profile, "Java");
    else
        fg_warnings_add(profile, "Java's compiled methods have no names. 'flamegrind run "
                                 "--language=auto java ...' gives it the flags for that.");
}

const fg_language_runtime fg_java = {
    .recognize = recognize, .find_unlisted = find_unlisted, .complete = complete};
