// Node, through its perf map. That has a line for each tier of a function, such as
// "JS:~parse /app/job.js:12:15", and for V8's own generated code.
#include "base/text.h"
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

static bool has_functions;

static bool recognize(fg_mapped_object *object)
{
    return fg_peek_symbol(object, "_ZN4node5StartEiPPc");
}

// Cuts ":12" off the end of a place, and returns the number.
static uint32_t cut_number(fg_chars *place)
{
    const char *colon = place->count ? fg_text_find_last(place->items, ':') : NULL;
    if (!colon || !colon[1] || colon[1 + fg_text_length_of(colon + 1, "0123456789")])
        return 0;
    uint32_t number = (uint32_t)VG_(strtoll10)(colon + 1, NULL);
    place->count = (size_t)(colon - place->items);
    place->items[place->count] = '\0';
    return number;
}

// Both a name and a path can have spaces.
static const char *find_place(const char *text)
{
    static const char *const starts[] = {" /", " file://", " node:"};
    for (size_t i = 0; i < FG_COUNT_OF(starts); i++)
        if (fg_text_find(text, starts[i]))
            return fg_text_find(text, starts[i]);
    return fg_text_find_last(text, ' ');
}

static bool name_generated(const char *line, fg_code *code)
{
    static const char *const tags[] = {
        "JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:"};
    static fg_chars name, path;
    const char *text = NULL;
    for (size_t i = 0; i < FG_COUNT_OF(tags); i++)
        if (fg_text_starts_with(line, tags[i]))
            text = line + fg_length(tags[i]);
    const char *place = text ? find_place(text) : NULL;
    if (!place)
        return false;
    text += fg_text_length_of(text, "~^*+'"); // the tier
    name.count = path.count = 0;
    fg_chars_append(&name, text, (size_t)(place - text));
    fg_chars_append_text(
        &path, place + fg_length(fg_text_starts_with(place, " file://") ? " file://" : " "));
    cut_number(&path);
    uint32_t number = cut_number(&path);
    if (!name.count)
        fg_script_names_anonymous(&name, number);
    has_functions = true;
    *code = (fg_code){fg_script_names_function(&name, &path, number), FG_CODE_ENTRY};
    return true;
}

// Bytecode handlers only pass control on. A `catch` goes on in its function by way of a builtin,
// which is therefore no start of anything.
static unsigned stub_traits(const char *symbol)
{
    if (!fg_text_starts_with(symbol, "Builtins_"))
        return 0;
    if (fg_text_matches_glob("Builtins_*EnterAt*Bytecode", symbol))
        return FG_CODE_STUB | FG_CODE_UNNAMED;
    return fg_text_ends_with(symbol, "Handler") ? FG_CODE_STUB : 0;
}

static void lower_return(Addr sp)
{
    fg_frame *top = fg_state_cursor()->top;
    top->sp = sp | (top->sp & FG_FRAME_WATCHED);
}

// This builtin makes its caller's frame, so it returns with a lower stack pointer than it got.
static void at_statement(const fg_runtime_site *site)
{
    if (site->index == site->in->stmts_used && site->in->jumpkind == Ijk_Ret &&
        fg_text_equal(fg_symbols_name(fg_state.tracker->symbols, site->routine->code.function),
                      "Builtins_BaselineOutOfLinePrologue"))
        FG_IR_CALL(site->out, NULL, lower_return,
                   fg_ir_get(site->out, FG_WORD, offsetof(VexGuestArchState, FG_SP)));
}

static void complete(fg_profile *profile)
{
    if (has_functions)
        fg_script_names_runtime(profile, "Node");
    else
        fg_warnings_add(profile, "Node's JavaScript has no names. 'flamegrind run --language=auto "
                                 "node ...' gives it the flags for that: --perf-basic-prof "
                                 "--interpreted-frames-native-stack.");
}

const fg_language_runtime fg_nodejs = {.recognize = recognize,
                                       .at_statement = at_statement,
                                       .name_generated = name_generated,
                                       .stub_traits = stub_traits,
                                       .complete = complete};
