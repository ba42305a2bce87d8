// The idea: a script's calls are contexts without frames on the shadow stack, as tail calls are.
// They sit on the context of the interpreter's loop, and end by themselves when that returns.
//
// Say one call of the loop runs f, whose line 3 has called g, whose line 8 calls into C:
//
//   loop ; f ; g (called at 3) ; [g, line 8] ; C function
//
// The context for a line is hidden. The export gives its cost to that line of g, and makes the line
// the call site of what is on top of it.
//
// Generated code only compares the frame and the position with those of the line that is running.
// When they differ, the interpreter's own chain of frames is read and the contexts are made to
// match. So returns, exceptions and yields need no rule of their own.
#include "tool/runtimes/scripts.h"

#include "base/text.h"
#include "tool/ir/ir.h"
#include "tool/state.h"

enum {
    LONGEST_CHAIN = 1 << 22, // a longer one is a circle
    LINE_BITS = 16,
    LONGEST_LINE = 1 << LINE_BITS // in bytes; a longer one is watched in parts
};

typedef struct {
    Addr address;
    fg_function_id function;
    uint32_t line;
    fg_node *context; // of the function, without the line
} script_frame;

// One call of the loop. It is known by its stack pointer, which no other thread or fiber has.
typedef struct {
    Addr sp;
    const fg_interpreter *interpreter;
    Addr state, floor;
    fg_node *loop, *context; // the second is the one that was last made current
    fg_function_id loop_function;
    FG_ARRAY(script_frame) frames;
} activation;

static FG_ARRAY(activation) activations;
static fg_map activation_rows; // by stack pointer, plus 1
static activation *latest;

static struct {
    Addr frame, start, length;
} watch;

// Contexts by their parent, line and function, which is 0 for the context of the line itself.
static struct {
    const fg_node *parent;
    uint32_t line;
    fg_function_id function;
    fg_node *context;
} known[1 << 14];

static fg_node *child_of(const script_frame *frame, fg_function_id callee)
{
    __auto_type slot =
        &known[(frame->context->id * 61 + frame->line + callee * 509) % FG_COUNT_OF(known)];
    if (slot->parent == frame->context && slot->line == frame->line && slot->function == callee)
        return slot->context;
    fg_tracker *tracker = fg_state.tracker;
    fg_file_id file = tracker->symbols->functions.items[frame->function].file;
    fg_edge edge = {callee ? callee : frame->function,
                    frame->line ? fg_symbols_location(tracker->symbols, file, frame->line) : 0,
                    FG_EDGE_TAIL | (callee ? 0 : FG_EDGE_HIDDEN)};
    fg_node *context = fg_contexts_child(&tracker->contexts, frame->context, edge);
    if (context->id > frame->context->id && !(context->flags & FG_NODE_TRUNCATED))
        *slot = (__typeof__(*slot)){frame->context, frame->line, callee, context};
    return context;
}

static fg_node *context_at(const activation *call, size_t index)
{
    const script_frame *frames = call->frames.items;
    return child_of(index ? &frames[index - 1] : &(script_frame){.context = call->loop},
                    frames[index].function);
}

static void push(activation *call, script_frame frame)
{
    FG_PUSH(&call->frames, frame);
    fg_node *context = context_at(call, call->frames.count - 1);
    FG_LAST(&call->frames).context = context;
    context->calls++;
}

static void make_current(activation *call)
{
    fg_cursor *cursor = fg_state_cursor();
    call->context = call->frames.count ? child_of(&FG_LAST(&call->frames), 0) : call->loop;
    fg_state_read(cursor)->stack->context = call->context;
    fg_state_write(cursor);
}

static activation *find_activation(Addr sp)
{
    if (latest && latest->sp == sp)
        return latest;
    uint32_t row = fg_map_get(&activation_rows, sp);
    FG_ASSERT(!row || activations.items);
    return row ? latest = &activations.items[row - 1] : NULL;
}

void fg_scripts_enter(const fg_interpreter *interpreter, Addr state, Addr floor)
{
    const fg_cursor *cursor = fg_state_cursor();
    Addr sp = fg_frame_sp(cursor->top);
    if (!find_activation(sp)) {
        FG_PUSH(&activations, (activation){.sp = sp});
        fg_map_set(&activation_rows, sp, (uint32_t)activations.count);
        latest = &FG_LAST(&activations);
    }
    latest->interpreter = interpreter;
    latest->state = state;
    latest->floor = floor;
    if (latest->loop != cursor->context)
        latest->loop_function =
            fg_contexts_edge(&fg_state.tracker->contexts, cursor->context).function;
    latest->loop = latest->context = cursor->context;
    latest->frames.count = 0;
    fg_scripts_forget_watch();
}

// The context has changed behind our back. Either this is no call of the loop any more, or it has
// been moved, as when collection stops. Returns false in the first case.
static bool reattach(activation *call, fg_node *context)
{
    const fg_contexts *contexts = &fg_state.tracker->contexts;
    if (context->flags & FG_NODE_SWITCHING)
        return false;
    for (fg_edge edge; (edge = fg_contexts_edge(contexts, context)).function != call->loop_function;
         context = fg_contexts_parent(contexts, context))
        if (!(edge.bits & FG_EDGE_TAIL))
            return false;
    call->loop = context;
    for (size_t i = 0; i < call->frames.count; i++)
        call->frames.items[i].context = context_at(call, i);
    return true;
}

// How many frames there are up to and with that one, or 0. Only the last `most` are looked at.
static size_t count_up_to(const activation *call, script_frame frame, size_t most)
{
    for (size_t count = call->frames.count; count && most; count--, most--) {
        const script_frame *other = &call->frames.items[count - 1];
        if (other->address == frame.address && other->function == frame.function)
            return count;
    }
    return 0;
}

// Makes the frames those of the chain that ends in `top`.
static void match_chain(activation *call, script_frame top)
{
    static FG_ARRAY(script_frame) entered;
    const fg_interpreter *interpreter = call->interpreter;
    entered.count = 0;
    size_t kept = 0, steps = 0;
    for (script_frame frame = top; !(kept = count_up_to(call, frame, 2));) {
        if (frame.function)
            FG_PUSH(&entered, frame);
        Addr address = interpreter->caller(frame.address);
        if (!address || address == call->floor || ++steps > LONGEST_CHAIN)
            break;
        // A call is by far the commonest case. Only for the others is every frame searched.
        if (call->frames.count && address == FG_LAST(&call->frames).address) {
            kept = call->frames.count;
            break;
        }
        if (steps == 1 && (kept = count_up_to(call, top, SIZE_MAX))) {
            entered.count = 0;
            break;
        }
        fg_script_place place = {0};
        bool is_shown = interpreter->describe(address, 0, &place);
        frame = (script_frame){address, is_shown ? place.function : 0, place.line, NULL};
    }
    // What is left of the old frames under those that are new has not been called again.
    while (entered.count && kept < call->frames.count &&
           call->frames.items[kept].address == FG_LAST(&entered).address &&
           call->frames.items[kept].function == FG_LAST(&entered).function)
        kept++, entered.count--;
    call->frames.count = kept;
    while (entered.count)
        push(call, entered.items[--entered.count]);
}

void fg_scripts_follow(Addr frame, Addr position)
{
    const fg_cursor *cursor = fg_state_cursor();
    activation *call = find_activation(fg_frame_sp(cursor->top));
    if (!call || frame != call->interpreter->top(call->state) || frame == call->floor ||
        (call->context != cursor->context && !reattach(call, cursor->context)))
        return;
    fg_script_place place = {0};
    if (!call->interpreter->describe(frame, position, &place)) {
        fg_scripts_forget_watch();
        return;
    }
    script_frame top = {frame, place.function, place.line, NULL};
    if (!count_up_to(call, top, 1))
        match_chain(call, top);
    if (place.line)
        FG_LAST(&call->frames).line = place.line;
    make_current(call);
    watch.frame = frame;
    watch.start = position;
    watch.length = position && place.line_end > position
                       ? FG_MIN(place.line_end - position, (Addr)LONGEST_LINE)
                       : 0;
}

void fg_scripts_resume(Addr frame, const fg_script_place *place)
{
    push(latest, (script_frame){frame, place->function, place->line, NULL});
    make_current(latest);
}

// if (frame != watch.frame || position - watch.start >= watch.length) follow(frame, position);
void fg_scripts_watch(IRSB *ir, IRExpr *frame, IRExpr *position)
{
    IRExpr *at = fg_ir_address(&watch);
    IRExpr *other = fg_ir_apply(ir, Iop_Xor8, frame, fg_ir_load(ir, FG_WORD, at, 0));
    IRExpr *start = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.start), 0);
    IRExpr *length = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.length), 0);
    // Two frames differ in bits that, shifted like this, exceed any length.
    other = fg_ir_apply(ir, Iop_Shl8, other, IRExpr_Const(IRConst_U8(LINE_BITS)));
    IRExpr *offset = fg_ir_apply(ir, Iop_Or8, fg_ir_apply(ir, Iop_Sub8, position, start), other);
    FG_IR_CALL(ir, fg_ir_at_least(ir, offset, length), fg_scripts_follow, frame, position);
}

void fg_scripts_forget_watch(void)
{
    watch.length = 0;
}

fg_function_id fg_scripts_function(const fg_chars *name, const fg_chars *path, uint32_t line)
{
    fg_symbols *symbols = fg_state.tracker->symbols;
    fg_function function = {.name = name->count
                                        ? fg_symbols_frame_name(symbols, name->items, name->count)
                                        : fg_strings_intern_text(&symbols->strings, "[no name]"),
                            .kind = FG_KIND_SCRIPT,
                            .line = line};
    const char *text = path->count ? path->items : "<unknown>";
    function.file = fg_symbols_file(
        symbols, (fg_file){.path = fg_strings_intern_text(&symbols->strings, text)});
    return fg_symbols_function(symbols, function);
}

void fg_scripts_name_runtime(fg_profile *profile, const char *runtime)
{
    const char *earlier = fg_profile_fact(profile, "runtimes");
    fg_chars text = {0};
    fg_chars_append_text(&text, earlier ? earlier : "");
    fg_chars_append_text(&text, earlier ? ", " : "");
    fg_chars_append_text(&text, runtime);
    fg_profile_set_fact(profile, "runtimes", text.items);
    FG_RELEASE(&text);
}
