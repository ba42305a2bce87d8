// Node, through its perf map. That has a line for each tier of a function, such as
// "JS:~parse /app/job.js:12:15", and for V8's own generated code.
#include "base/text.h"
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/return_sp.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

static bool has_functions;

static struct {
    Addr go_on, go_on_next, prologue;
} builtins;

static bool recognize(fg_mapped_object *object)
{
    if (!fg_peek_symbol(object, "_ZN4node5StartEiPPc"))
        return false;
    builtins.go_on = fg_peek_symbol(object, "Builtins_InterpreterEnterAtBytecode");
    builtins.go_on_next = fg_peek_symbol(object, "Builtins_InterpreterEnterAtNextBytecode");
    builtins.prologue = fg_peek_symbol(object, "Builtins_BaselineOutOfLinePrologue");
    return true;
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

// An ES module's place is a URL: /my%20app/a.mjs?v=2 is the file "/my app/a.mjs".
static void decode_url(fg_chars *path)
{
    if (!path->count)
        return;
    const char *from = path->items, *end = from + fg_text_length_before(from, "?#");
    for (path->count = 0; from < end; from++) {
        char byte = *from;
        if (byte == '%' && fg_text_length_of(from + 1, "0123456789ABCDEFabcdef") >= 2) {
            byte = (char)VG_(strtoull16)((char[]){'0', 'x', from[1], from[2], '\0'}, NULL);
            from += 2;
        }
        path->items[path->count++] = byte;
    }
    path->items[path->count] = '\0';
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
    bool is_url = fg_text_starts_with(place, " file://");
    fg_chars_append_text(&path, place + fg_length(is_url ? " file://" : " "));
    cut_number(&path);
    uint32_t number = cut_number(&path);
    if (is_url)
        decode_url(&path);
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

// An interpreted function calls the handler of its first bytecode. To go on after a `catch` or a
// deoptimisation, a builtin pushes that call's return address and jumps.
static void call_handler(Addr builtin, Addr sp)
{
    static const fg_origin nowhere;
    fg_contexts *contexts = &fg_state.tracker->contexts;
    fg_thread *thread = fg_state_read(fg_state_cursor());
    fg_stack *stack = thread->stack;
    unsigned bits = fg_contexts_edge(contexts, stack->context).bits;
    if (bits & FG_EDGE_RELAY && bits & FG_EDGE_TAIL) // the builtin's own
        stack->context = fg_contexts_parent(contexts, stack->context);
    fg_flow_call(fg_state.tracker, thread, &nowhere, fg_routines_code(builtin), sp + sizeof(Addr));
    fg_state_write(fg_state_cursor());
}

static void at_statement(const fg_runtime_site *site)
{
    const IRSB *in = site->in;
    Addr start = site->routine->range.start;
    // A stub's jump is no site, but its last statement is.
    bool is_at_jump = site->index + 1 == in->stmts_used && in->jumpkind == Ijk_Boring &&
                      in->next->tag != Iex_Const;
    if (is_at_jump && (start == builtins.go_on || start == builtins.go_on_next))
        FG_IR_CALL(site->out, NULL, call_handler, fg_ir_word(start),
                   fg_ir_get(site->out, FG_WORD, offsetof(VexGuestArchState, FG_SP)));
    // This one makes its caller's frame, so it returns with a lower stack pointer than it got.
    if (site->index == in->stmts_used && in->jumpkind == Ijk_Ret && start == builtins.prologue)
        fg_return_sp_set(site->out, 0);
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
