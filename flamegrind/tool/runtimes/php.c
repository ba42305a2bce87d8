// PHP. Its loop keeps the frame and the position in two registers, which are looked at as it jumps
// to each bytecode's handler. Code from its JIT stores them where they could be needed.
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/scripts.h"
#include "tool/state.h"
#include "tool/warnings.h"

#include "base/hash.h"
#include "base/text.h"

// Offsets on amd64, from each version's headers.
typedef struct {
    uint32_t api;
    const char *name;
    unsigned count, bytecode, file, first_line; // in zend_op_array
} layout;

static const layout layouts[] = {
    {20210902, "PHP 8.1", 68, 72, 144, 152},
    {20220829, "PHP 8.2", 80, 88, 152, 160},
};

// Those that all of these versions share.
enum {
    GLOBALS_FRAME = 488,
    FRAME_POSITION = 0,
    FRAME_FUNCTION = 24,
    FRAME_PREVIOUS = 48,
    FUNCTION_FLAGS = 4,
    FUNCTION_NAME = 8,
    FUNCTION_CLASS = 16,
    CLASS_NAME = 8,
    STRING_HASH = 8,
    STRING_LENGTH = 16,
    STRING_DATA = 24,
    BYTECODE_LINE = 24,
    BYTECODE_SIZE = 32,
    TABLE_ROWS = 16,
    MODULE_API = 4,

    USER_FUNCTION = 2,
    EVALUATED_CODE = 4,
    IS_TRAMPOLINE = 1 << 18,
    IS_CLOSURE = 1 << 22,
    LONGEST = 1 << 20,
    LOOK_AHEAD = 32 // bytecodes
};

static struct {
    const layout *layout; // NULL until the loop has run, and for an unknown version
    fg_object_id object;
    Addr loop, globals, modules;
    bool has_run, has_frames, has_jit;
    fg_map functions; // by a hash of their names
} php;

static void append_string(fg_chars *out, Addr string)
{
    size_t length = fg_peek_word(string + STRING_LENGTH);
    // The name of an anonymous class goes on after a NUL.
    if (length < LONGEST && fg_peek_can(string + STRING_DATA, length + 1))
        fg_chars_append(out, (const char *)string + STRING_DATA,
                        VG_(strnlen)((const char *)string + STRING_DATA, length));
}

static uint64_t hash_of(Addr string)
{
    uint64_t hash = string ? fg_peek_word(string + STRING_HASH) : 1;
    size_t length = hash ? 0 : fg_peek_word(string + STRING_LENGTH);
    if (length && length < LONGEST && fg_peek_can(string + STRING_DATA, length))
        hash = fg_hash_bytes((const char *)string + STRING_DATA, length);
    return hash;
}

// Addresses are used again for other functions, so they are known by their names.
static fg_function_id find_function(Addr function, uint32_t flags)
{
    static fg_chars name, path;
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    Addr own = fg_peek_word(function + FUNCTION_NAME);
    Addr scope = own && !(flags & IS_CLOSURE) ? fg_peek_word(function + FUNCTION_CLASS) : 0;
    Addr class_name = scope ? fg_peek_word(scope + CLASS_NAME) : 0;
    Addr file = fg_peek_word(function + php.layout->file);
    uint32_t line = fg_peek_u32(function + php.layout->first_line);
    uint64_t key =
        (((hash_of(own) * odd + hash_of(class_name)) * odd + hash_of(file)) * odd + line);
    fg_function_id id = fg_map_get(&php.functions, key | !key);
    if (id)
        return id;
    name.count = path.count = 0;
    if (class_name) {
        append_string(&name, class_name);
        fg_chars_append_text(&name, "::");
    }
    if (own)
        append_string(&name, own);
    else
        fg_chars_append_text(&name, "{main}");
    append_string(&path, file);
    id = fg_scripts_function(&name, &path, line);
    fg_map_set(&php.functions, key | !key, id);
    return id;
}

static Addr top(Addr globals)
{
    return fg_peek_word(globals + GLOBALS_FRAME);
}

static Addr caller(Addr frame)
{
    return fg_peek_word(frame + FRAME_PREVIOUS);
}

static bool describe(Addr frame, Addr position, fg_script_place *place)
{
    Addr function = fg_peek_word(frame + FRAME_FUNCTION);
    uint8_t type = function ? fg_peek_byte(function) : 0;
    if (type != USER_FUNCTION && type != EVALUATED_CODE)
        return false;
    uint32_t flags = fg_peek_u32(function + FUNCTION_FLAGS);
    if (flags & IS_TRAMPOLINE)
        return false;
    php.has_frames = true;
    place->function = find_function(function, flags);
    Addr start = fg_peek_word(function + php.layout->bytecode);
    Addr end = start + (Addr)fg_peek_u32(function + php.layout->count) * BYTECODE_SIZE;
    if (!position)
        position = fg_peek_word(frame + FRAME_POSITION);
    if (position < start || position >= end) // as while an exception is handled
        return true;
    place->line = fg_peek_u32(position + BYTECODE_LINE);
    end = FG_MIN(end, position + (Addr)LOOK_AHEAD * BYTECODE_SIZE);
    do
        position += BYTECODE_SIZE;
    while (position < end && fg_peek_u32(position + BYTECODE_LINE) == place->line);
    place->line_end = position;
    return true;
}

static const fg_interpreter interpreter = {top, caller, describe};

// Nothing exported gives the version, but each module says which it was built for.
static void find_layout(void)
{
    Addr first_module = fg_peek_word(fg_peek_word(php.modules + TABLE_ROWS));
    for (size_t i = 0; i < FG_COUNT_OF(layouts); i++)
        if (php.globals && fg_text_equal(FG_PLATFORM, "amd64-linux") &&
            layouts[i].api == fg_peek_u32(first_module + MODULE_API))
            php.layout = &layouts[i];
}

static void enter_loop(void)
{
    Addr frame = fg_arch_argument(fg_state.guest, 0);
    if (!frame) // it only lists its handlers
        return;
    if (!php.has_run)
        find_layout();
    php.has_run = true;
    if (php.layout)
        fg_scripts_enter(&interpreter, php.globals, caller(frame));
}

static bool recognize(fg_mapped_object *object)
{
    Addr loop = fg_peek_symbol(object, "execute_ex");
    Addr modules = loop ? fg_peek_symbol(object, "module_registry") : 0;
    if (!modules || (php.object && php.object != object->id))
        return false;
    php.object = object->id;
    php.loop = loop;
    php.modules = modules;
    php.globals = fg_peek_symbol(object, "executor_globals"); // a thread-safe build has none
    object->interpreter_loop = fg_routines_code(loop).function;
    return true;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    if (routine->range.start == php.loop)
        FG_IR_CALL(ir, NULL, enter_loop, NULL);
}

#if defined(VGA_amd64)
static void follow_compiled_code(void)
{
    php.has_jit = true;
    fg_scripts_follow(top(php.globals), 0);
}

static IRExpr *frame_register(IRSB *ir)
{
    return fg_ir_get(ir, FG_WORD, offsetof(VexGuestArchState, guest_R14));
}

static void at_statement(const fg_runtime_site *site)
{
    const fg_routine *routine = site->routine;
    const IRSB *in = site->in;
    IRSB *ir = site->out;
    if (site->index == in->stmts_used) {
        // Without symbols, the loop's cold part is one of the unnamed functions.
        if (in->jumpkind != Ijk_Ret &&
            (!routine->object || routine->code.traits & FG_CODE_UNNAMED ||
             fg_routines_is_interpreter(routine)))
            fg_scripts_watch(ir, frame_register(ir),
                             fg_ir_get(ir, FG_WORD, offsetof(VexGuestArchState, guest_R15)));
        return;
    }
    const IRStmt *store = in->stmts[site->index];
    if (routine->object || !php.layout || store->tag != Ist_Store)
        return;
    // A position that is stored in two halves is complete after the second.
    IRExpr *address = store->Ist.Store.addr;
    if (typeOfIRExpr(in->tyenv, store->Ist.Store.data) == Ity_I32)
        address = fg_ir_offset(ir, address, -(Word)sizeof(uint32_t));
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpEQ8, address, frame_register(ir)), follow_compiled_code,
               NULL);
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpEQ8, address, fg_ir_word(php.globals + GLOBALS_FRAME)),
               follow_compiled_code, NULL);
}
#else
static void at_statement(const fg_runtime_site *site)
{
    (void)site; // no layout is known here
}
#endif

static void complete(fg_profile *profile)
{
    if (php.has_run && !php.has_frames)
        fg_warnings_add(profile, "This PHP has only its native frames: those known are 8.1 and 8.2 "
                                 "for amd64, built by gcc without thread safety.");
    if (!php.has_frames)
        return;
    fg_scripts_name_runtime(profile, php.layout->name);
    if (php.has_jit)
        fg_warnings_add(profile, "PHP's JIT only records the line where it makes a call, so in "
                                 "compiled code a line also has the cost of those after it. Calls "
                                 "are not counted while it records a trace.");
    if (!fg_text_equal(fg_peek_variable("USE_ZEND_ALLOC"), "0"))
        fg_warnings_add(profile, "PHP keeps its objects in pools of its own, so the heap metrics "
                                 "miss them. Set USE_ZEND_ALLOC=0 to see them all.");
}

const fg_language_runtime fg_php = {.recognize = recognize,
                                    .at_entry = at_entry,
                                    .at_statement = at_statement,
                                    .complete = complete};
