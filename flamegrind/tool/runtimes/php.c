// PHP. Its loop keeps the frame and the position in two registers, which are looked at as it jumps
// to each bytecode's handler. Code from its JIT stores them where they could be needed.
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_names.h"
#include "tool/runtimes/scripts.h"
#include "tool/state.h"
#include "tool/warnings.h"

#include "base/text.h"

// Offsets on amd64, from each version's headers.
typedef struct {
    const char *name;
    uint32_t api;
    unsigned current_frame;                     // in zend_executor_globals
    unsigned count, bytecode, file, first_line; // in zend_op_array
    unsigned delegate;                          // in zend_generator, back from its stand-in frame
} layout;

static const layout layouts[] = {
    {"PHP 8.0", 20200930, 488, 68, 72, 144, 152, 40},
    {"PHP 8.1", 20210902, 488, 68, 72, 144, 152, 32},
    {"PHP 8.2", 20220829, 488, 80, 88, 152, 160, 32},
    {"PHP 8.3", 20230831, 488, 76, 80, 144, 152, 32},
    {"PHP 8.4", 20240924, 488, 96, 104, 168, 176, 32},
    {"PHP 8.5", 20250925, 512, 96, 104, 168, 176, 32},
};

// Those that all of these versions share.
enum {
    FRAME_POSITION = 0,
    FRAME_FUNCTION = 24,
    FRAME_OBJECT = 32,
    FRAME_PREVIOUS = 48,
    GENERATOR_FRAME = 56,
    FUNCTION_FLAGS = 4,
    FUNCTION_NAME = 8,
    FUNCTION_CLASS = 16,
    CLASS_NAME = 8,
    CLASS_FLAGS = 28,
    STRING_TYPE = 4,
    STRING_DATA = 24,
    BYTECODE_LINE = 24,
    BYTECODE_SIZE = 32,
    TABLE_ROWS = 16,
    MODULE_API = 4,

    TYPE_MASK = 15,
    STRING = 6,
    USER_FUNCTION = 2,
    EVALUATED_CODE = 4,
    IS_TRAIT = 1 << 1,
    IS_FROM_TRAIT = 1 << 20,
    IS_TRAMPOLINE = 1 << 18,
    IS_CLOSURE = 1 << 22,
    WRAPS_FUNCTION = 1 << 23,
    LONGEST = 1 << 20,
    MOST_BYTECODES = 1 << 26
};

static struct {
    const layout *layout; // NULL until the loop has run, and for an unknown version
    fg_object_id object;
    Addr loop, globals, modules;
    Addr compiler, request; // after either, new code may lie where old code did
    bool has_run, has_frames, has_jit;
} php;

static void append_string(fg_chars *out, Addr string)
{
    // The name of an anonymous class goes on after a NUL.
    fg_peek_text(string + STRING_DATA, LONGEST, out);
}

static const fg_bytecode *read_code(uint64_t key, Addr function, Addr scope)
{
    static fg_chars name, path;
    Addr own = fg_peek_word(function + FUNCTION_NAME);
    Addr start = fg_peek_word(function + php.layout->bytecode);
    size_t count = fg_peek_u32(function + php.layout->count);
    Addr file = fg_peek_word(function + php.layout->file);
    if ((fg_peek_byte(file + STRING_TYPE) & TYPE_MASK) != STRING || count > MOST_BYTECODES ||
        !fg_peek_can(start, count * BYTECODE_SIZE))
        return NULL;
    name.count = path.count = 0;
    if (own && scope) {
        append_string(&name, fg_peek_word(scope + CLASS_NAME));
        fg_chars_append_text(&name, "::");
    }
    if (own)
        append_string(&name, own);
    else
        fg_chars_append_text(&name, "{main}");
    append_string(&path, file);
    fg_bytecode *code = fg_bytecode_begin(key, start, BYTECODE_SIZE);
    code->function =
        fg_script_names_function(&name, &path, fg_peek_u32(function + php.layout->first_line));
    code->is_shared = scope && (fg_peek_u32(function + FUNCTION_FLAGS) & IS_FROM_TRAIT ||
                                fg_peek_u32(scope + CLASS_FLAGS) & IS_TRAIT);
    for (size_t i = 0; i < count; i++)
        FG_PUSH(&code->units,
                (fg_bytecode_unit){.line = fg_peek_u32(start + i * BYTECODE_SIZE + BYTECODE_LINE)});
    php.has_frames = true;
    return fg_bytecode_end(code);
}

static Addr caller(Addr frame)
{
    return fg_peek_word(frame + FRAME_PREVIOUS);
}

static Addr position(Addr frame)
{
    return fg_peek_word(frame + FRAME_POSITION);
}

// Each closure has a copy of its function's record, and a trait's methods share their bytecode.
static const fg_bytecode *code_of(Addr frame)
{
    Addr function = fg_peek_word(frame + FRAME_FUNCTION);
    if (!fg_peek_can(function, FUNCTION_CLASS + sizeof(Addr)))
        return NULL;
    uint8_t type = *(const uint8_t *)function;
    uint32_t flags = *(const uint32_t *)(function + FUNCTION_FLAGS);
    if ((type != USER_FUNCTION && type != EVALUATED_CODE) || flags & IS_TRAMPOLINE)
        return NULL;
    bool is_anonymous = (flags & (IS_CLOSURE | WRAPS_FUNCTION)) == IS_CLOSURE;
    Addr scope = is_anonymous ? 0 : *(const Addr *)(function + FUNCTION_CLASS);
    uint64_t key =
        fg_bytecode_key(fg_bytecode_key(*(const Addr *)(function + FUNCTION_NAME), scope),
                        fg_peek_word(function + php.layout->bytecode));
    const fg_bytecode *code = fg_bytecode_find(key);
    return code ? code : read_code(key, function, scope);
}

static const fg_interpreter interpreter = {NULL, caller, position, code_of};

static Addr current_frame(void)
{
    return php.globals + php.layout->current_frame;
}

// Nothing exported gives the version, but each module says which it was built for.
static void find_layout(void)
{
    Addr first_module = fg_peek_word(fg_peek_word(php.modules + TABLE_ROWS));
    for (size_t i = 0; i < FG_COUNT_OF(layouts); i++)
        if (php.globals && fg_text_equal(FG_PLATFORM, "amd64-linux") &&
            layouts[i].api == fg_peek_u32(first_module + MODULE_API))
            php.layout = &layouts[i];
}

// A generator in `yield from` does not run. The innermost is resumed in its place, on top of a
// stand-in frame with no function, which lies inside the outermost.
static void add_delegating_generators(Addr frame)
{
    static FG_ARRAY(Addr) waiting;
    Addr stand_in = caller(frame);
    if (!stand_in || fg_peek_word(stand_in + FRAME_FUNCTION))
        return;
    Addr generator = fg_peek_word(stand_in + FRAME_OBJECT);
    Addr delegate = stand_in - php.layout->delegate - generator; // an offset in any generator
    for (waiting.count = 0; generator && waiting.count < LONGEST;
         generator = fg_peek_word(generator + delegate)) {
        Addr own = fg_peek_word(generator + GENERATOR_FRAME);
        if (own != frame) {
            FG_PUSH(&waiting, own);
            continue;
        }
        for (size_t i = 0; i < waiting.count; i++)
            fg_scripts_add_waiting(waiting.items[i]);
        return;
    }
}

static void enter_loop(void)
{
    Addr frame = fg_arch_argument(fg_state.guest, 0);
    if (!frame) // it only lists its handlers
        return;
    if (!php.has_run)
        find_layout();
    php.has_run = true;
    if (!php.layout)
        return;
    fg_scripts_enter(&interpreter, current_frame(), caller(frame));
    add_delegating_generators(frame);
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
    php.compiler = fg_peek_symbol(object, "init_op_array");
    php.request = fg_peek_symbol(object, "php_request_startup");
    php.globals = fg_peek_symbol(object, "executor_globals"); // a thread-safe build has none
    object->interpreter_loop = fg_routines_code(loop).function;
    return true;
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    if (routine->range.start == php.loop)
        FG_IR_CALL(ir, NULL, enter_loop, NULL);
    else if (routine->range.start == php.compiler || routine->range.start == php.request)
        FG_IR_CALL(ir, NULL, fg_bytecode_forget_all, NULL);
}

#if defined(VGA_amd64)
static void follow_compiled_code(void)
{
    php.has_jit = true;
    fg_scripts_follow(fg_peek_word(current_frame()), 0);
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
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpEQ8, address, fg_ir_word(current_frame())),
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
        fg_warnings_add(profile, "This PHP has only its native frames: those known are 8.0 to 8.5 "
                                 "for amd64, built by gcc without thread safety.");
    if (!php.has_frames)
        return;
    fg_script_names_runtime(profile, php.layout->name);
    if (php.has_jit)
        fg_warnings_add(profile, "PHP's JIT only records the line where it makes a call, so in "
                                 "compiled code a line also has the cost of those after it. Calls "
                                 "are not counted while it records a trace.");
}

const fg_language_runtime fg_php = {.recognize = recognize,
                                    .at_entry = at_entry,
                                    .at_statement = at_statement,
                                    .complete = complete};
