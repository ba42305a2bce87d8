// Lua. Its loop only stores its position at some bytecodes, so the loads of bytecodes are watched.
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/statements.h"
#include "tool/runtimes/loops.h"
#include "tool/runtimes/lua_layout.h"
#include "tool/runtimes/lua_names.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_names.h"
#include "tool/runtimes/scripts.h"
#include "tool/state.h"
#include "tool/warnings.h"

#include "base/text.h"

#define KNOWN "Lua 5.4."

enum {
    IS_C_FRAME = 1 << 1,
    WHOLE_LINE_FOLLOWS = -0x80, // in place of a step, where that would not fit or is due
    WHOLE_LINE_SIZE = 8,
    WHOLE_LINE_NUMBER = 4
};

static struct {
    fg_chars name;   // of the latest that has been loaded
    fg_map is_known; // by object: 1 if not, and 2 if so
    bool has_run, has_frames;
} lua;

static const fg_bytecode *read_code(Addr prototype)
{
    Addr start = fg_peek_word(prototype + LUA_BYTECODES);
    size_t count = fg_peek_u32(prototype + LUA_BYTECODE_COUNT);
    if (fg_peek_byte(prototype + LUA_OBJECT_TYPE) != LUA_PROTOTYPE || count > LUA_MOST_ITEMS ||
        !fg_peek_can(start, count * LUA_BYTECODE_SIZE))
        return NULL;
    fg_bytecode *code = fg_bytecode_begin(prototype, start, LUA_BYTECODE_SIZE);
    code->function = fg_lua_names_function(prototype);
    bool has_lines = fg_peek_u32(prototype + LUA_LINE_STEP_COUNT) == count; // or it is stripped
    Addr steps = fg_peek_word(prototype + LUA_LINE_STEPS);
    Addr whole_line = fg_peek_word(prototype + LUA_WHOLE_LINES);
    uint32_t line = fg_peek_u32(prototype + LUA_FIRST_LINE);
    for (size_t i = 0; i < count; i++) {
        int step = has_lines ? (int8_t)fg_peek_byte(steps + i) : 0;
        line += (uint32_t)step;
        if (step == WHOLE_LINE_FOLLOWS) {
            line = fg_peek_u32(whole_line + WHOLE_LINE_NUMBER);
            whole_line += WHOLE_LINE_SIZE;
        }
        unsigned operation = ((const uint32_t *)start)[i] & LUA_OPERATION_MASK;
        FG_PUSH(&code->units, (fg_bytecode_unit){.line = has_lines ? line : 0,
                                                 .is_tail_call = operation == LUA_TAIL_CALL});
    }
    lua.has_frames = true;
    return fg_bytecode_end(code);
}

static Addr caller(Addr frame)
{
    return fg_peek_word(frame + LUA_FRAME_PREVIOUS);
}

static Addr position(Addr frame)
{
    return fg_peek_word(frame + LUA_FRAME_NEXT_POSITION) - LUA_BYTECODE_SIZE;
}

static const fg_bytecode *code_of(Addr frame)
{
    if (fg_peek_byte(frame + LUA_FRAME_STATUS) & IS_C_FRAME)
        return NULL;
    Addr closure = fg_peek_word(fg_peek_word(frame + LUA_FRAME_FUNCTION));
    Addr prototype = fg_peek_word(closure + LUA_CLOSURE_PROTOTYPE);
    const fg_bytecode *code = fg_bytecode_find(prototype);
    return code ? code : read_code(prototype);
}

static const fg_interpreter interpreter = {NULL, caller, position, code_of};

// A coroutine that yields leaves all its calls of the loop, and is resumed in a single one.
static void enter_loop(Addr start)
{
    Addr thread = fg_arch_argument(fg_state.guest, 0), frame = fg_arch_argument(fg_state.guest, 1);
    if (!frame || fg_peek_word(thread + LUA_THREAD_FRAME) != frame ||
        fg_peek_byte(thread + LUA_OBJECT_TYPE) != LUA_THREAD)
        return;
    const fg_bytecode *code = code_of(frame);
    if (!code || !fg_loops_confirm(start))
        return;
    bool is_resumed = position(frame) >= code->start;
    fg_scripts_enter(&interpreter, thread + LUA_THREAD_FRAME, is_resumed ? 0 : caller(frame));
    if (is_resumed)
        fg_scripts_resume(frame, false);
}

static void load_chunk(void)
{
    lua.has_run = true;
    fg_bytecode_forget_all();
}

// The identification starts like "$LuaVersion: Lua 5.4.6  Copyright".
static void read_version(Addr identification)
{
    enum { LONGEST = 40 };
    fg_chars text = {0};
    fg_peek_text(identification, LONGEST, &text);
    const char *version = fg_text_find(text.items, " Lua ");
    version = version ? version + fg_length(" Lua ") : "";
    fg_chars_append(&lua.name, version, fg_text_length_of(version, "0123456789."));
    FG_RELEASE(&text);
}

static bool recognize(fg_mapped_object *object)
{
    Addr identification = fg_peek_symbol(object, "lua_ident");
    if (!identification && !fg_peek_symbol(object, "luaJIT_setmode"))
        return false;
    lua.name.count = 0;
    fg_chars_append_text(&lua.name, identification ? "Lua " : "LuaJIT");
    read_version(identification);
    fg_map_set(&lua.is_known, object->id, fg_text_starts_with(lua.name.items, KNOWN) ? 2 : 1);
    return true;
}

static bool is_known(const fg_routine *routine)
{
    return routine->object && fg_map_get(&lua.is_known, routine->object->id) > 1;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    const char *name = fg_symbols_name(fg_state.tracker->symbols, routine->code.function);
    if (fg_text_starts_with(name, "lua_load"))
        FG_IR_CALL(ir, NULL, load_chunk, NULL);
    else if (is_known(routine) && fg_loops_may_be(routine, "luaV_execute"))
        FG_IR_CALL(ir, NULL, enter_loop, fg_ir_word(routine->range.start));
}

// No record that the loop reads has a 32-bit field this near its start, and an address that is no
// bytecode's would only cost time. Loads behind the position look at a bytecode that has run.
static void at_statement(const fg_runtime_site *site)
{
    enum { FARTHEST = 8 };
    if (site->index == site->in->stmts_used || !fg_routines_is_interpreter(site->routine) ||
        !is_known(site->routine))
        return;
    const IRStmt *statement = site->in->stmts[site->index];
    const IRExpr *load = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    if (!load || load->tag != Iex_Load || load->Iex.Load.ty != Ity_I32 ||
        load->Iex.Load.addr->tag == Iex_Const)
        return;
    Word offset;
    const IRExpr *base = fg_statements_base(site->in, site->index, load->Iex.Load.addr, &offset);
    if (offset >= -LUA_BYTECODE_SIZE && offset <= FARTHEST &&
        !fg_statements_is_sp(site->in, site->index, base))
        fg_scripts_watch_top(site->out, load->Iex.Load.addr);
}

static void complete(fg_profile *profile)
{
    if (lua.has_frames)
        fg_script_names_runtime(profile, lua.name.items);
    else if (lua.has_run && !fg_text_starts_with(lua.name.items, KNOWN))
        fg_warnings_add(profile, "%s has only its native frames: only Lua 5.4 is known.",
                        lua.name.items);
    else if (lua.has_run)
        fg_warnings_add(profile,
                        "%s has only its native frames: either nothing that it loaded has run, or "
                        "this build is not known.",
                        lua.name.items);
}

const fg_language_runtime fg_lua = {.recognize = recognize,
                                    .at_entry = at_entry,
                                    .at_statement = at_statement,
                                    .complete = complete};
