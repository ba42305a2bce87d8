// Go. Its runtime moves a goroutine's stack when that grows, has an allocator of its own, and keeps
// a table of its functions' names that stripping leaves alone.
#include "base/text.h"
#include "tool/arch.h"
#include "tool/ir/ir.h"
#include "tool/runtimes/go_types.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/return_sp.h"
#include "tool/runtimes/runtime.h"
#include "tool/runtimes/script_names.h"
#include "tool/state.h"
#include "tool/warnings.h"
#include "track/heap/requests.h"

// Go's own convention: the arguments, of which the first is also the result, and the goroutine.
enum { FIRST_ARGUMENT, SECOND_ARGUMENT, FIFTH_ARGUMENT, GOROUTINE };

typedef struct {
    unsigned first_minor, last_minor;
    uint32_t table_magic;
    unsigned header_size; // of an object that has pointers and is not among the smallest
    unsigned grown_type;  // the register in which growslice gets the elements' type
} layout;

static const layout layouts[] = {
    {18, 19, 0xfffffff0, 0, FIRST_ARGUMENT},
    {20, 21, 0xfffffff1, 0, FIFTH_ARGUMENT},
    {22, 26, 0xfffffff1, 8, FIFTH_ARGUMENT},
};

// What all of these versions share, on amd64.
enum {
    BUILD_VERSION = 32, // its length in a byte, and then "go1.19.8"
    TABLE_COUNT = 8,
    TABLE_TEXT = 24,
    TABLE_NAMES = 32,
    TABLE_FUNCTIONS = 64,
    MODULE_TEXT = 176,
    FUNCTION_NAME = 4,
    GOROUTINE_STACK_END = 8, // after its start
    TYPE_POINTER_BYTES = 8,

    TINY_BLOCK = 16, // smaller objects without pointers share one
    LARGEST_WITHOUT_HEADER = 512,
    LARGEST_SMALL = 32768,
    HEAP_PAGE = 8192,
    FIRST_FRAME = 256, // a goroutine starts within so many bytes of its stack's end
    LONGEST_NAME = 1 << 16
};

static const uint16_t size_classes[] = {
    8,     16,    24,    32,    48,    64,    80,    96,    112,   128,   144,  160,   176,   192,
    208,   224,   240,   256,   288,   320,   352,   384,   416,   448,   480,  512,   576,   640,
    704,   768,   896,   1024,  1152,  1280,  1408,  1536,  1792,  2048,  2304, 2688,  3072,  3200,
    3456,  4096,  4864,  5376,  6144,  6528,  6784,  6912,  8192,  9472,  9728, 10240, 10880, 12288,
    13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768};

// A goroutine whose stack is being moved, or one that is in the allocator.
typedef struct {
    Addr goroutine;
    size_t amount; // the end of the old stack, or the bytes that it gets: 0 for a tiny object
    size_t depth;
    Addr type; // this and the size are what the allocator was asked for
    size_t size;
} pending;

typedef FG_ARRAY(pending) pending_list;

static struct {
    const layout *layout;
    char version[32];
    fg_object_id object;
    bool has_names;
    pending_list moves, allocations;
} go;

static void read_name(Addr address, fg_chars *name)
{
    name->count = 0;
    fg_peek_text(address, LONGEST_NAME, name);
}

// From 1.26 on, only the module's record says where Go's code starts. C's may come before it.
static Addr find_text(const fg_elf *elf, Addr table)
{
    if (!elf->go_module)
        return fg_peek_word(table + TABLE_TEXT);
    return fg_peek_word(elf->go_module) == table ? fg_peek_word(elf->go_module + MODULE_TEXT) : 0;
}

static bool is_table(const fg_elf *elf, Addr table)
{
    return fg_peek_u32(table) == go.layout->table_magic &&
           find_text(elf, table) - elf->text.start < elf->text.end - elf->text.start;
}

// When C's linker makes a position-independent program, the table gets no section of its own.
static Addr find_table(const fg_elf *elf)
{
    if (is_table(elf, elf->go_functions))
        return elf->go_functions;
    for (Addr at = elf->relocated_constants.start; at < elf->relocated_constants.end;
         at += sizeof(Addr))
        if (is_table(elf, at))
            return at;
    return 0;
}

// The table has a row for each function, and one for the end: an offset in the code, and that of
// the function's record.
static bool read_function_names(fg_mapped_object *object)
{
    enum { ROW = 8 };
    Addr table = find_table(&object->elf), text = find_text(&object->elf, table);
    Addr names = table + fg_peek_word(table + TABLE_NAMES);
    Addr rows = table + fg_peek_word(table + TABLE_FUNCTIONS);
    size_t count = fg_peek_word(table + TABLE_COUNT);
    if (!table || count > UINT32_MAX / ROW || !fg_peek_can(rows, (count + 1) * ROW))
        return false;
    fg_chars name = {0};
    for (Addr row = rows; row < rows + count * ROW; row += ROW) {
        read_name(names + fg_peek_u32(rows + fg_peek_u32(row + ROW / 2) + FUNCTION_NAME), &name);
        if (name.count)
            fg_extra_symbols_add(&object->extras, text + fg_peek_u32(row),
                                 fg_peek_u32(row + ROW) - fg_peek_u32(row), name.items);
    }
    FG_RELEASE(&name);
    fg_map_release(&object->routines);
    return true;
}

static bool recognize(fg_mapped_object *object)
{
    if (!object->elf.go_build || (go.object && go.object != object->id))
        return false;
    go.object = object->id;
    Addr text = object->elf.go_build + BUILD_VERSION;
    for (size_t i = 0; i < fg_peek_byte(text) && i + 1 < sizeof go.version; i++)
        go.version[i] = (char)fg_peek_byte(text + 1 + i);
    if (!fg_text_starts_with(go.version, "go1."))
        VG_(strcpy)(go.version, "This Go");
    Long minor = VG_(strtoll10)(go.version + fg_length("go1."), NULL);
    for (size_t i = 0; i < FG_COUNT_OF(layouts); i++)
        if (minor >= layouts[i].first_minor && minor <= layouts[i].last_minor &&
            fg_text_equal(FG_PLATFORM, "amd64-linux"))
            go.layout = &layouts[i];
    go.has_names =
        go.layout && (fg_peek_symbol(object, "runtime.main") || read_function_names(object));
    return true;
}

// Takes the goroutine's row at that depth, if there is one, out of the list.
static bool take(pending_list *list, Addr goroutine, size_t depth, pending *found)
{
    for (size_t i = list->count; i--;) {
        if (list->items[i].goroutine == goroutine && list->items[i].depth == depth) {
            *found = list->items[i];
            list->items[i] = list->items[--list->count];
            return true;
        }
    }
    return false;
}

static void begin_move(Addr goroutine)
{
    FG_PUSH(&go.moves,
            (pending){goroutine, fg_peek_word(goroutine + GOROUTINE_STACK_END), 0, 0, 0});
}

// Frames on the system stack can lie between those of the goroutine's own.
static void shift_frames(fg_stack *stack, fg_range old, Addr distance)
{
    for (size_t i = 0; i < stack->frames.count; i++)
        if (fg_frame_sp(&stack->frames.items[i]) - old.start <= old.end - old.start)
            stack->frames.items[i].sp += distance;
    if (stack->low - old.start <= old.end - old.start)
        stack->low += distance;
}

static void move_stack(fg_range old, Addr goroutine)
{
    fg_fibers *fibers = &fg_state.tracker->fibers;
    Addr start = fg_peek_word(goroutine), end = fg_peek_word(goroutine + GOROUTINE_STACK_END);
    fg_fibers_drop(fibers, start + FIRST_FRAME, end, &fg_state.tracker->heap.blocks);
    size_t position = fg_fibers_search(fibers, old.end - FIRST_FRAME);
    fg_stack *stack = position < fibers->count ? fibers->items[position] : NULL;
    fg_state_read(fg_state_cursor());
    if (stack && fg_stack_base(stack) <= old.end) {
        fg_fibers_remove(fibers, stack);
        shift_frames(stack, old, end - old.end);
        fg_fibers_add(fibers, stack);
    } else { // a thread that was started in C has called into Go
        for (size_t i = 0; i < fibers->count; i++)
            if (fibers->items[i]->is_home)
                shift_frames(fibers->items[i], old, end - old.end);
    }
    fg_state_write(fg_state_cursor());
}

// The old stack is freed once the goroutine has its new one.
static void free_stack(Addr start, Addr end)
{
    for (size_t i = go.moves.count; i--;) {
        if (go.moves.items[i].amount != end)
            continue;
        move_stack((fg_range){start, end}, go.moves.items[i].goroutine);
        go.moves.items[i] = go.moves.items[--go.moves.count];
    }
    fg_fibers_drop(&fg_state.tracker->fibers, start + FIRST_FRAME, end,
                   &fg_state.tracker->heap.blocks);
}

// What the runtime counts: the size of the object's class, or whole pages.
static size_t bytes_given(size_t size, bool has_pointers)
{
    if (!has_pointers && size < TINY_BLOCK)
        return 0;
    if (size > LARGEST_SMALL - go.layout->header_size)
        return VG_ROUNDUP(size, HEAP_PAGE);
    if (has_pointers && size > LARGEST_WITHOUT_HEADER)
        size += go.layout->header_size;
    size_t row = 0;
    while (size_classes[row] < size)
        row++;
    return size_classes[row];
}

static size_t current_depth(void)
{
    return (size_t)(fg_state_cursor()->top - fg_state.running->stack->frames.items);
}

// A function starts again after its stack has grown, so only its return counts.
static void enter_allocator(size_t size, Addr type, Addr goroutine)
{
    pending call;
    take(&go.allocations, goroutine, current_depth(), &call);
    bool has_pointers = type && fg_peek_word(type + TYPE_POINTER_BYTES);
    if (size)
        FG_PUSH(&go.allocations,
                (pending){goroutine, bytes_given(size, has_pointers), current_depth(), type, size});
}

static void leave_allocator(Addr result, Addr goroutine)
{
    pending call;
    if (!take(&go.allocations, goroutine, current_depth(), &call))
        return;
    size_t bytes = call.amount ? call.amount : result % TINY_BLOCK ? 0 : TINY_BLOCK;
    fg_cursor *cursor = fg_state_cursor();
    fg_node *context = fg_state_read(cursor)->stack->context;
    fg_context_id site = fg_requests_context(fg_state.tracker, context, bytes);
    fg_heap_count(&fg_state.tracker->heap, site, bytes);
    fg_go_types_note(site, call.type, call.size);
    fg_state_write(cursor);
}

static void enter_growth(Addr type)
{
    fg_go_types_note_growth(fg_state_cursor()->context->id, type);
}

static IRExpr *go_register(IRSB *ir, unsigned index)
{
#if defined(VGA_amd64)
    static const Int offsets[] = {
        offsetof(VexGuestArchState, guest_RAX), offsetof(VexGuestArchState, guest_RBX),
        offsetof(VexGuestArchState, guest_RSI), offsetof(VexGuestArchState, guest_R14)};
    return fg_ir_get(ir, FG_WORD, offsets[index]);
#else
    (void)ir;
    return fg_ir_word(index); // no layout is known here, so nothing asks
#endif
}

// The symbol of a function in assembly has a suffix, which Go's own table leaves out.
static bool is_function(const fg_routine *routine, const char *name)
{
    const char *own = fg_symbols_name(fg_state.tracker->symbols, routine->code.function);
    return go.layout && routine->object && fg_text_starts_with(own, name) &&
           (!own[fg_length(name)] || fg_text_equal(own + fg_length(name), ".abi0"));
}

// C and parts of the runtime run on the thread's system stack, and C's calls into Go on the
// goroutine's again.
static bool borrows_stack(const fg_routine *routine)
{
    return is_function(routine, "runtime.asmcgocall") ||
           is_function(routine, "runtime.cgocallback") ||
           is_function(routine, "runtime.systemstack");
}

static void at_entry(IRSB *ir, const fg_routine *routine)
{
    if (is_function(routine, "runtime.copystack"))
        FG_IR_CALL(ir, NULL, begin_move, go_register(ir, FIRST_ARGUMENT));
    else if (is_function(routine, "runtime.stackfree"))
        FG_IR_CALL(ir, NULL, free_stack, go_register(ir, FIRST_ARGUMENT),
                   go_register(ir, SECOND_ARGUMENT));
    else if (is_function(routine, "runtime.moduledataverify1"))
        FG_IR_CALL(ir, NULL, fg_go_types_note_module, go_register(ir, FIRST_ARGUMENT));
    else if (is_function(routine, "runtime.growslice"))
        FG_IR_CALL(ir, NULL, enter_growth, go_register(ir, go.layout->grown_type));
    else if (is_function(routine, "runtime.mallocgc"))
        FG_IR_CALL(ir, NULL, enter_allocator, go_register(ir, FIRST_ARGUMENT),
                   go_register(ir, SECOND_ARGUMENT), go_register(ir, GOROUTINE));
}

// The frame of a function that borrows a stack goes along to it, so as to stay above its callee's.
static void at_statement(const fg_runtime_site *site)
{
    IRSB *ir = site->out;
    if (site->index < site->in->stmts_used) {
        if (fg_runtime_replaces_sp(site) && borrows_stack(site->routine))
            fg_return_sp_set(ir, FG_RETURN_SP_CLEARANCE);
    } else if (site->in->jumpkind == Ijk_Ret && borrows_stack(site->routine)) {
        fg_return_sp_set(ir, 0);
    } else if (site->in->jumpkind == Ijk_Ret && is_function(site->routine, "runtime.mallocgc")) {
        FG_IR_CALL(ir, NULL, leave_allocator, go_register(ir, FIRST_ARGUMENT),
                   go_register(ir, GOROUTINE));
    }
}

static void complete(fg_profile *profile)
{
    if (!go.layout) {
        fg_warnings_add(profile,
                        "%s is not known: only 1.18 to 1.26 for amd64 are. Its heap is not "
                        "measured, and a stack that grows starts afresh.",
                        go.version);
        return;
    }
    if (!go.has_names) {
        fg_warnings_add(profile, "This Go program has no symbols, and its own table of functions "
                                 "could not be read. Its heap is not measured, and a stack that "
                                 "grows starts afresh. Build it without -s.");
        return;
    }
    fg_script_names_runtime(profile, go.version);
    fg_warnings_add(profile, "Go frees no single objects, so its heap is only in the metrics "
                             "alloc and allocs, and not in peak, live or leaked.");
}

const fg_language_runtime fg_go = {.recognize = recognize,
                                   .at_entry = at_entry,
                                   .at_statement = at_statement,
                                   .switches_stacks = borrows_stack,
                                   .measure = fg_go_types_add,
                                   .complete = complete};
