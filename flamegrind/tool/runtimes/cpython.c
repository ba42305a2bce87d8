// CPython. Each bytecode begins by storing its own address in its frame, and that store is watched.
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/ir/statements.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_names.h"
#include "tool/runtimes/scripts.h"
#include "tool/state.h"
#include "tool/warnings.h"

#include "base/text.h"

#define LOOP "_PyEval_EvalFrameDefault"

// Offsets on amd64, from each version's headers.
typedef struct {
    unsigned minor;
    unsigned c_frame, current_frame; // in PyThreadState; without the first, the second is too
    unsigned code, previous, owner;  // in _PyInterpreterFrame
    unsigned first_line, first_traceable, bytecode; // in PyCodeObject
    unsigned ascii_size, compact_size;              // of a string's header
} layout;

static const layout layouts[] = {
    {11, 56, 8, 32, 48, 69, 72, 168, 184, 48, 72},
    {12, 56, 0, 0, 8, 70, 68, 176, 192, 40, 56},
    {13, 0, 72, 0, 8, 70, 68, 184, 200, 40, 56},
    {14, 0, 72, 0, 8, 74, 68, 192, 208, 40, 56},
};

// Those that all of these versions share.
enum {
    OBJECT_TYPE = 8,
    OBJECT_SIZE = 16,
    BYTES_DATA = 32,
    STRING_STATE = 32,
    TYPE_DEALLOC = 48,
    FRAME_POSITION = 56,
    CODE_FILE = 112,
    CODE_NAME = 128,
    CODE_LINES = 136,

    FIRST_C_OWNER = 3, // frames with such an owner are the interpreter's own
    REFERENCE_TAGS = 3,
    UNIT = 2, // bytes in a unit of bytecode
    LONGEST = 1 << 26
};

static struct {
    const layout *layout; // NULL if there is a reason not to follow it
    const char *reason;
    uint32_t version;
    fg_object_id object;
    Addr loop, code_type, free_code;
    bool has_run, has_greenlet;
} python;

static void append_character(fg_chars *out, uint32_t code)
{
    // In a file's name, these stand for bytes that are not UTF-8.
    bool is_byte = code < 0x80 || (code >= 0xdc80 && code <= 0xdcff);
    unsigned rest = is_byte ? 0 : 1 + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)(rest ? (0xff80 >> rest) | code >> 6 * rest : code)};
    for (unsigned i = 1; i <= rest; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (rest - i) & 0x3f));
    fg_chars_append(out, bytes, rest + 1);
}

static void read_string(Addr string, fg_chars *out)
{
    uint8_t state = fg_peek_byte(string + STRING_STATE);
    size_t width = state >> 2 & 7, length = fg_peek_word(string + OBJECT_SIZE);
    bool is_compact = state & 0x20, is_ascii = state & 0x40;
    Addr data =
        string + (is_compact && is_ascii ? python.layout->ascii_size : python.layout->compact_size);
    if (!is_compact)
        data = fg_peek_word(data);
    out->count = 0;
    if (!width || width > sizeof(uint32_t) || length > LONGEST ||
        !fg_peek_can(data, length * width))
        return;
    for (size_t i = 0; i < length; i++) {
        uint32_t code = 0;
        fg_copy(&code, (const char *)data + i * width, width);
        append_character(out, code);
    }
}

// The step in line numbers of one entry of a location table. Objects/locations.md in CPython has
// the format.
static int32_t line_step(const uint8_t *entry, const uint8_t *end)
{
    enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14 };
    unsigned form = *entry >> 3 & 15;
    if (form < NO_COLUMNS)
        return form < ONE_LINE ? 0 : (int32_t)form - ONE_LINE;
    uint32_t value = 0;
    for (unsigned shift = 0; form <= LONG_FORM && ++entry < end && shift < 32; shift += 6) {
        value |= (uint32_t)(*entry & 63) << shift;
        if (!(*entry & 64))
            break;
    }
    return value & 1 ? -(int32_t)(value >> 1) : (int32_t)(value >> 1);
}

// A bytecode without a line gets that of the one before it.
static void read_lines(fg_bytecode *record, Addr table, uint32_t first_line)
{
    size_t size = fg_peek_word(table + OBJECT_SIZE);
    if (size > LONGEST || !fg_peek_can(table + BYTES_DATA, size))
        return;
    const uint8_t *at = (const uint8_t *)(table + BYTES_DATA), *end = at + size;
    for (uint32_t line = first_line; at < end; at++) {
        if (!(*at & 0x80))
            continue;
        line += (uint32_t)line_step(at, end);
        for (unsigned i = 0; i <= (*at & 7); i++)
            FG_PUSH(&record->units,
                    (fg_bytecode_unit){.line = (int32_t)line > 0 ? line : first_line});
    }
}

static const fg_bytecode *read_code(Addr code)
{
    static fg_chars name, path;
    if (fg_peek_word(code + OBJECT_TYPE) != python.code_type)
        return NULL;
    fg_bytecode *record = fg_bytecode_begin(code, code + python.layout->bytecode, UNIT);
    uint32_t first_line = fg_peek_u32(code + python.layout->first_line);
    read_string(fg_peek_word(code + CODE_NAME), &name);
    read_string(fg_peek_word(code + CODE_FILE), &path);
    read_lines(record, fg_peek_word(code + CODE_LINES), first_line);
    record->first_shown =
        record->start + (Addr)fg_peek_u32(code + python.layout->first_traceable) * UNIT;
    record->function = fg_script_names_function(&name, &path, first_line);
    return fg_bytecode_end(record);
}

static void forget_code(void)
{
    fg_bytecode_forget(fg_arch_argument(fg_state.guest, 0));
}

static Addr find_top(Addr thread)
{
    Addr holder = python.layout->c_frame ? fg_peek_word(thread + python.layout->c_frame) : thread;
    return holder + python.layout->current_frame;
}

static Addr caller(Addr frame)
{
    return fg_peek_word(frame + python.layout->previous);
}

static Addr position(Addr frame)
{
    return fg_peek_word(frame + FRAME_POSITION);
}

static const fg_bytecode *code_of(Addr frame)
{
    if (fg_peek_byte(frame + python.layout->owner) >= FIRST_C_OWNER)
        return NULL;
    Addr code = fg_peek_word(frame + python.layout->code) & ~(Addr)REFERENCE_TAGS;
    const fg_bytecode *record = fg_bytecode_find(code);
    return record ? record : read_code(code);
}

static const fg_interpreter interpreter = {find_top, caller, position, code_of};

static void enter_loop(void)
{
    Addr thread = fg_arch_argument(fg_state.guest, 0), frame = fg_arch_argument(fg_state.guest, 1);
    bool is_thrown_into = (UInt)fg_arch_argument(fg_state.guest, 2);
    python.has_run = true;
    fg_scripts_enter(&interpreter, thread, fg_peek_word(find_top(thread)));
    if (is_thrown_into) // it may end without running anything
        fg_scripts_resume(frame, true);
}

static const char *find_layout(const fg_mapped_object *object)
{
    enum { FINAL_RELEASE = 0xf };
    for (size_t i = 0; i < FG_COUNT_OF(layouts); i++)
        if (python.version >> 16 == (3 << 8 | layouts[i].minor))
            python.layout = &layouts[i];
    if (!python.layout || (python.version >> 4 & 15) != FINAL_RELEASE)
        return "only the releases 3.11 to 3.14 are known";
    if (!fg_text_equal(FG_PLATFORM, "amd64-linux"))
        return "only its builds for amd64 are known";
    python.code_type = fg_peek_symbol(object, "PyCode_Type");
    python.free_code = fg_peek_word(python.code_type + TYPE_DEALLOC);
    if (fg_peek_symbol(object, "_Py_DecRefShared"))
        return "free-threaded builds are not known";
    if (fg_peek_symbol(object, "_TAIL_CALL_NOP"))
        return "builds with the tail-calling interpreter are not known";
    if (fg_objects_find(python.free_code) != object)
        return "its objects are not laid out as in a release build";
    const char *jit = fg_peek_variable("PYTHON_JIT");
    return *jit && *jit != '0' && python.layout->minor >= 13 ? "PYTHON_JIT is set" : NULL;
}

static bool recognize(fg_mapped_object *object)
{
    python.has_greenlet |= python.has_run && fg_peek_symbol(object, "PyInit__greenlet");
    Addr loop = fg_peek_symbol(object, LOOP);
    if (!loop || (python.object && python.object != object->id))
        return false;
    python.loop = loop;
    python.object = object->id;
    python.version = fg_peek_u32(fg_peek_symbol(object, "Py_Version"));
    python.reason = find_layout(object);
    if (python.reason)
        python.layout = NULL;
    else
        object->interpreter_loop = fg_routines_code(loop).function;
    return true;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    if (python.layout && routine->range.start == python.loop)
        FG_IR_CALL(ir, NULL, enter_loop, NULL);
    else if (python.layout && routine->range.start == python.free_code)
        FG_IR_CALL(ir, NULL, forget_code, NULL);
}

// Without symbols, the loop's cold part is one of the unnamed functions.
static void at_statement(const fg_runtime_site *site)
{
    const fg_routine *routine = site->routine;
    if (!python.layout || site->index == site->in->stmts_used || !routine->object ||
        !(routine->code.traits & FG_CODE_UNNAMED || fg_routines_is_interpreter(routine)))
        return;
    const IRStmt *store = site->in->stmts[site->index];
    if (store->tag != Ist_Store || typeOfIRExpr(site->in->tyenv, store->Ist.Store.data) != Ity_I64)
        return;
    Word offset;
    IRExpr *frame = fg_statements_base(site->in, site->index, store->Ist.Store.addr, &offset);
    if (offset == FRAME_POSITION && !fg_statements_is_sp(site->in, site->index, frame))
        fg_scripts_watch(site->out, frame, store->Ist.Store.data);
}

static void complete(fg_profile *profile)
{
    char name[32] = "CPython before 3.11";
    if (python.version)
        VG_(sprintf)
    (name, "CPython %u.%u.%u", python.version >> 24, python.version >> 16 & 255,
     python.version >> 8 & 255);
    if (python.reason)
        fg_warnings_add(profile, "%s has only its native frames: %s.", name, python.reason);
    else if (python.has_run)
        fg_script_names_runtime(profile, name);
    if (python.has_greenlet)
        fg_warnings_add(profile, "greenlet was loaded. It copies stacks, so after a switch a "
                                 "function's cost can go to another. Totals are exact.");
}

const fg_language_runtime fg_cpython = {.recognize = recognize,
                                        .at_entry = at_entry,
                                        .at_statement = at_statement,
                                        .complete = complete};
