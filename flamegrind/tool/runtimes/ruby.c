// Ruby. Each bytecode starts with the address of its handler in the loop, so the place that a jump
// to a handler is loaded from is the position.
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/statements.h"
#include "tool/runtimes/loops.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/ruby_names.h"
#include "tool/runtimes/script_names.h"
#include "tool/runtimes/scripts.h"
#include "tool/state.h"
#include "tool/warnings.h"

#include "base/text.h"

static const fg_ruby_layout layouts[] = {
    {3, 1, 64, 120, 0, 0x1000, 0, 0, true, true, true},
    {3, 2, 64, 112, 0, 0x1000, 0, 0, false, false, false},
    {3, 3, 56, 112, 0, 0x1000, 152, 128, false, false, false},
    {3, 4, 56, 112, 160, 0x2000, 152, 128, false, false, false},
    {4, 0, 56, 112, 168, 0x2000, 152, 136, false, false, false},
};

enum {
    LINE_TABLE_COUNT = 16,
    LINE_TABLE_INDEX = 24,
    LINE_ROW_SIZE = 12,
    UNIT = 8, // bytes in a unit of bytecode
    MOST_UNITS = 1 << 26
};

static struct {
    const fg_ruby_layout *layout; // NULL for an unknown version
    fg_object_id object;
    fg_chars name;
    bool has_run, has_frames, has_jit;
} ruby;

// How many rows of the line table start at or before a unit, given how many did before it. The
// index has those counts for the first units, in 7 bits each, and then blocks with a bit a unit.
static size_t count_rows(Addr index, size_t unit, size_t before)
{
    enum { COUNTED = 54, PER_WORD = 9, BLOCK_UNITS = 512, BLOCK_SIZE = 80, BLOCK_BITS = 16 };
    if (unit < COUNTED)
        return fg_peek_word(index + unit / PER_WORD * sizeof(Addr)) >> unit % PER_WORD * 7 & 127;
    unit -= COUNTED;
    Addr block = index + COUNTED / PER_WORD * sizeof(Addr) + unit / BLOCK_UNITS * BLOCK_SIZE;
    return before + (fg_peek_byte(block + BLOCK_BITS + unit % BLOCK_UNITS / 8) >> unit % 8 & 1);
}

static bool is_clause(Addr body)
{
    uint32_t type = fg_peek_u32(body + RUBY_BODY_TYPE);
    return type == RUBY_RESCUE || type == RUBY_ENSURE;
}

static const fg_bytecode *read_code(uint64_t key, Addr body, Addr owner)
{
    Addr start = fg_peek_word(body + RUBY_BODY_BYTECODE), table = body + ruby.layout->line_table;
    size_t count = fg_peek_u32(body + RUBY_BODY_COUNT);
    if (count > MOST_UNITS || !fg_peek_can(start, count * UNIT))
        return NULL;
    fg_bytecode *code = fg_bytecode_begin(key, start, UNIT);
    code->function = fg_ruby_names_function(body, owner);
    code->is_shared = true;
    code->is_clause = is_clause(body);
    Addr rows = fg_peek_word(table), index = fg_peek_word(table + LINE_TABLE_INDEX);
    size_t row_count = fg_peek_u32(table + LINE_TABLE_COUNT), started = 0;
    for (size_t unit = 0; unit < count; unit++) {
        started = row_count > 1 ? count_rows(index, unit, started) : row_count;
        int32_t line = started && started <= row_count
                           ? (int32_t)fg_peek_u32(rows + (started - 1) * LINE_ROW_SIZE)
                           : 0;
        FG_PUSH(&code->units, (fg_bytecode_unit){.line = (uint32_t)FG_MAX(line, 0)});
    }
    return fg_bytecode_end(code);
}

static Addr flags_of(Addr frame)
{
    return fg_peek_word(fg_peek_word(frame + RUBY_FRAME_ENVIRONMENT));
}

static Addr body_of(Addr frame)
{
    return fg_peek_word(fg_peek_word(frame + RUBY_FRAME_SEQUENCE) + RUBY_SEQUENCE_BODY);
}

static Addr caller(Addr frame)
{
    Addr flags = flags_of(frame);
    return !flags || flags & RUBY_IS_LOOPS_FIRST ? 0 : frame + ruby.layout->frame_size;
}

static Addr position(Addr frame)
{
    return fg_peek_word(frame + RUBY_FRAME_NEXT_POSITION) - UNIT;
}

// One `def` can make methods of several classes.
static const fg_bytecode *code_of(Addr frame)
{
    Addr body = flags_of(frame) & RUBY_IS_C_FRAME ? 0 : body_of(frame);
    if (!body)
        return NULL;
    Addr owner = fg_ruby_names_owner(frame);
    uint64_t key = fg_bytecode_key(owner, body);
    const fg_bytecode *code = fg_bytecode_find(key);
    return code ? code : read_code(key, body, owner);
}

static const fg_interpreter interpreter = {NULL, caller, position, code_of};

// A method starts further on for each optional argument that it was given.
static bool is_at_start(Addr frame)
{
    Addr body = body_of(frame), starts = fg_peek_word(body + RUBY_BODY_OPTIONAL_STARTS);
    Addr offset = position(frame) + UNIT - fg_peek_word(body + RUBY_BODY_BYTECODE);
    size_t count = starts ? fg_peek_u32(body + RUBY_BODY_OPTIONAL_COUNT) + 1 : 0;
    for (size_t i = 0; offset && i < FG_MIN(count, (size_t)MOST_UNITS); i++)
        if (offset == fg_peek_word(starts + i * sizeof(Addr)) * UNIT)
            return true;
    return !offset;
}

// An exception, a `break` or a `retry` leaves the loop, and its caller then calls it again. A
// `retry` may even be at the start of the first frame, so the native caller gets a mark, which
// the next call in its place overwrites.
static void enter_loop(Addr start, Addr end)
{
    Addr context = fg_arch_argument(fg_state.guest, 0);
    if (!context) { // the compiler is asking for the handlers
        fg_bytecode_forget_all();
        return;
    }
    Addr state = context + RUBY_CONTEXT_FRAME, frame = fg_peek_word(state);
    Addr handler = fg_peek_word(position(frame) + UNIT);
    fg_frame *call = fg_state_cursor()->top;
    if (handler < start || handler >= end || !fg_loops_confirm(start) ||
        call == fg_state.running->stack->frames.items ||
        (call[-1].sp & FG_FRAME_WATCHED && fg_scripts_go_on()))
        return;
    ruby.has_frames = true;
    bool is_call = !caller(frame) && is_at_start(frame);
    call[-1].sp |= is_call ? 0 : FG_FRAME_WATCHED;
    fg_scripts_enter(&interpreter, state, 0);
    if (!is_call)
        fg_scripts_resume(frame, false);
}

static void note_run(void)
{
    ruby.has_run = true;
}

static bool recognize(fg_mapped_object *object)
{
    enum { LONGEST_VERSION = 16 };
    const fg_symbols *symbols = fg_state.tracker->symbols;
    const char *path = fg_symbols_text(symbols, symbols->objects.items[object->id].path);
    ruby.has_jit |= fg_text_starts_with(fg_text_base_name(path), "_ruby_mjit_");
    Addr api = fg_peek_symbol(object, "ruby_api_version");
    if (!api || !fg_peek_symbol(object, "ruby_setup") || (ruby.object && ruby.object != object->id))
        return false;
    ruby.object = object->id;
    ruby.name.count = 0;
    fg_chars_append_text(&ruby.name, "Ruby ");
    fg_peek_text(fg_peek_symbol(object, "ruby_version"), LONGEST_VERSION, &ruby.name);
    for (size_t i = 0; i < FG_COUNT_OF(layouts); i++)
        if (layouts[i].major == fg_peek_u32(api) &&
            layouts[i].minor == fg_peek_u32(api + sizeof(uint32_t)))
            ruby.layout = &layouts[i];
    fg_ruby_names_start(ruby.layout, object);
    return true;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    const char *name = fg_symbols_name(fg_state.tracker->symbols, routine->code.function);
    if (fg_text_equal(name, "ruby_init") || fg_text_equal(name, "ruby_setup"))
        FG_IR_CALL(ir, NULL, note_run, NULL);
    else if (ruby.layout && fg_loops_may_be(routine, "vm_exec_core"))
        FG_IR_CALL(ir, NULL, enter_loop, fg_ir_word(routine->range.start),
                   fg_ir_word(routine->range.end));
}

static void at_statement(const fg_runtime_site *site)
{
    const IRSB *in = site->in;
    ruby.has_jit |= !site->routine->object && ruby.has_frames;
    if (site->index != in->stmts_used || in->jumpkind == Ijk_Ret ||
        !fg_routines_is_interpreter(site->routine))
        return;
    const IRExpr *load = fg_statements_definition(in, site->index, in->next);
    if (load->tag == Iex_Load)
        fg_scripts_watch_top(site->out, load->Iex.Load.addr);
}

static void complete(fg_profile *profile)
{
    if (ruby.has_run && !ruby.has_frames)
        fg_warnings_add(profile,
                        "%s has only its native frames: those known are 3.1 to 4.0 for amd64.",
                        ruby.name.items);
    if (!ruby.has_frames)
        return;
    fg_script_names_runtime(profile, ruby.name.items);
    if (ruby.has_jit)
        fg_warnings_add(profile, "Methods that Ruby's JIT has compiled have no frames and no "
                                 "calls, and their cost is on the line that entered the JIT's "
                                 "code. Run it without --yjit or --jit.");
}

const fg_language_runtime fg_ruby = {.recognize = recognize,
                                     .at_entry = at_entry,
                                     .at_statement = at_statement,
                                     .complete = complete};
