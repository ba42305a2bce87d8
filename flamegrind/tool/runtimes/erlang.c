// Erlang, through its perf map. A function is "$lists:map/2" there, after a line for its prologue.
#include "base/text.h"
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/erlang_stacks.h"
#include "tool/runtimes/perf_map.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"

static fg_function_id scheduler; // 0 without a map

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
    if (fg_text_equal(line, "global::process_main") && fg_text_equal(FG_PLATFORM, "amd64-linux"))
        scheduler = code->function;
    return true;
}

static bool switches_stacks(const fg_routine *routine)
{
    return scheduler && !routine->object;
}

static IRExpr *running_process(IRSB *ir)
{
#if defined(VGA_amd64)
    return fg_ir_get(ir, FG_WORD, offsetof(VexGuestArchState, guest_R13));
#else
    (void)ir;
    return fg_ir_word(0); // nothing asks
#endif
}

static void at_statement(const fg_runtime_site *site)
{
    IRSB *ir = site->out;
    const Int sp = offsetof(VexGuestArchState, FG_SP);
    if (!switches_stacks(site->routine))
        return;
    if (fg_runtime_replaces_sp(site))
        FG_IR_CALL(ir, NULL, fg_erlang_stacks_switch, fg_ir_get(ir, FG_WORD, sp),
                   running_process(ir));
    if (site->routine->code.function == scheduler && site->index + 1 == site->in->stmts_used)
        FG_IR_CALL(ir, NULL, fg_erlang_stacks_schedule, fg_ir_get(ir, FG_WORD, sp));
}

static void complete(fg_profile *profile)
{
    if (fg_erlang_stacks_has_failed())
        fg_warnings_add(profile, "This Erlang's processes are not laid out as in OTP 25, so a "
                                 "function's callers may be wrong. Its own cost is right.");
    if (fg_perf_map_is_used())
        fg_script_names_runtime(profile, "Erlang");
    else if (fg_perf_map_is_missed())
        fg_warnings_add(profile, "Erlang's functions have no names. 'flamegrind run "
                                 "--language=auto' gives it the flag for that: +JPperf map.");
}

const fg_language_runtime fg_erlang = {.recognize = recognize,
                                       .at_statement = at_statement,
                                       .switches_stacks = switches_stacks,
                                       .name_generated = name_generated,
                                       .complete = complete};
