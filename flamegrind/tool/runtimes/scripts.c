// The idea: generated code only compares the frame and the position with those of the line that is
// running. When they differ, the interpreter's own chain of frames is read, and the script's stack
// is made to match. So returns, exceptions and yields need no rule of their own.
//
// Nearly always the change is a new line, a plain call or a plain return, and has been seen before.
// Then its outcome is taken from a slot.
#include "tool/runtimes/scripts.h"

#include "tool/ir/ir.h"
#include "tool/runtimes/peek.h"
#include "tool/runtimes/script_stack.h"
#include "tool/state.h"

enum {
    LONGEST_CHAIN = 1 << 22, // a longer one is a circle
    OUTCOME_BITS = 15,
    RUN_BITS = 16
};
_Static_assert(FG_LONGEST_RUN <= 1 << RUN_BITS, "see fg_scripts_watch");

// One call of the loop. It is known by its stack pointer, which no other thread or fiber has.
typedef struct {
    Addr sp;
    fg_node *context; // the one that was last made current
    fg_script_stack stack;
    const fg_interpreter *interpreter;
    Addr state, top, floor; // `top` is where the interpreter keeps its top frame, or 0
    fg_function_id loop_function;
    bool is_in_tail_call;
} activation;

// What came of reaching a position. For a call, `from` is the context of the caller's line, and
// otherwise that of the function.
typedef struct {
    _Alignas(64) const fg_node *from;
    Addr position;
    const fg_bytecode *code;
    fg_node *callee, *to;
    Addr run_start;
    uint32_t run_size, line;
    unsigned changes; // of fg_bytecode_changes
    bool is_tail_call;
} outcome;

static outcome outcomes[1 << OUTCOME_BITS];
static FG_ARRAY(activation) activations;
static fg_map activation_rows; // by stack pointer, plus 1
static activation no_activation, *latest = &no_activation;

static struct {
    Addr frame, start, length;
    Addr top; // as in an activation, but always readable
} watch = {.top = (Addr)&watch};

static activation *find_activation(Addr sp)
{
    if (latest->sp == sp)
        return latest;
    uint32_t row = fg_map_get(&activation_rows, sp);
    FG_ASSERT(!row || activations.items);
    return row ? latest = &activations.items[row - 1] : NULL;
}

void fg_scripts_enter(const fg_interpreter *interpreter, Addr state, Addr floor)
{
    fg_cursor *cursor = fg_state_cursor();
    Addr sp = fg_frame_sp(cursor->top);
    if (!find_activation(sp)) {
        FG_PUSH(&activations, (activation){.sp = sp});
        fg_map_set(&activation_rows, sp, (uint32_t)activations.count);
        latest = &FG_LAST(&activations);
    }
    latest->interpreter = interpreter;
    latest->state = state;
    latest->top = interpreter->find_top ? 0 : state;
    latest->floor = floor;
    latest->is_in_tail_call = false;
    if (latest->stack.loop != cursor->context)
        latest->loop_function =
            fg_contexts_edge(&fg_state.tracker->contexts, cursor->context).function;
    fg_script_stack_start(&latest->stack, latest->context = cursor->context);
    fg_scripts_forget_watch();
    // At the limit of depth a script's context leads back down, so the shadow stack can outgrow the
    // room that the tree calls for.
    fg_state_read(cursor);
    fg_state_write(cursor);
}

bool fg_scripts_go_on(void)
{
    fg_scripts_forget_watch();
    return find_activation(fg_frame_sp(fg_state_cursor()->top));
}

// The activation that is running, or NULL. Its context may have changed behind our back, as when
// collection stops or a label is pushed.
static activation *find_running(const fg_cursor *cursor)
{
    const fg_contexts *contexts = &fg_state.tracker->contexts;
    activation *call = find_activation(fg_frame_sp(cursor->top));
    fg_node *context = cursor->context;
    if (!call || call->context == context)
        return call;
    if (context->flags & FG_NODE_SWITCHING)
        return NULL;
    for (fg_edge edge; (edge = fg_contexts_edge(contexts, context)).function != call->loop_function;
         context = fg_contexts_parent(contexts, context))
        if (!(edge.bits & FG_EDGE_TAIL))
            return NULL;
    fg_script_stack_move(&call->stack, context);
    return call;
}

static inline void make_current(activation *call, fg_cursor *cursor, fg_node *context)
{
    cursor->context->cpu += cursor->clock - cursor->charged;
    cursor->charged = cursor->clock;
    cursor->context = call->context = context;
}

static inline const fg_bytecode_unit *unit_at(const fg_bytecode *code, Addr position)
{
    Addr offset = position - code->start;
    return offset < code->size ? &code->units.items[offset >> code->unit_shift] : NULL;
}

// Goes down to the next frame that is shown, and leaves `frame` zero if there is none.
static void step_down(const activation *call, fg_script_frame *frame)
{
    const fg_interpreter *interpreter = call->interpreter;
    Addr address = frame->address;
    *frame = (fg_script_frame){0};
    for (size_t steps = 0; steps < LONGEST_CHAIN; steps++) {
        address = interpreter->caller(address);
        if (!address || address == call->floor)
            return;
        const fg_bytecode *code = interpreter->code(address);
        Addr position = code ? interpreter->position(address) : 0;
        if (code && position >= code->first_shown) {
            const fg_bytecode_unit *unit = unit_at(code, position);
            *frame = (fg_script_frame){address, code, .line = unit ? unit->line : 0};
            return;
        }
    }
}

// How many frames there are up to and with that one, or 0. Only the last `most` are looked at.
static size_t count_up_to(const fg_script_stack *stack, const fg_script_frame *frame, size_t most)
{
    if (!frame->address)
        return 1;
    for (size_t count = stack->frames.count; count && most; count--, most--) {
        const fg_script_frame *other = &stack->frames.items[count - 1];
        if (other->address == frame->address && other->code == frame->code)
            return count;
    }
    return 0;
}

// Makes the frames those of the chain that ends in `frame`.
static void match_chain(activation *call, fg_script_frame frame, bool are_calls)
{
    static FG_ARRAY(fg_script_frame) entered;
    fg_script_stack *stack = &call->stack;
    fg_script_frame below = frame;
    step_down(call, &below);
    // Searching all frames costs no more than calling those that it drops, unless it fails. So it
    // is not done for a call, nor far down the chain.
    bool is_call = count_up_to(stack, &below, 1) == stack->frames.count;
    size_t kept;
    entered.count = 0;
    while (!(kept = count_up_to(stack, &frame, is_call || entered.count > 1 ? 1 : SIZE_MAX))) {
        FG_PUSH(&entered, frame);
        step_down(call, &frame);
        if (entered.count > LONGEST_CHAIN)
            frame.address = 0;
    }
    // What is left of the old frames under those that are new has not been called again.
    while (entered.count && kept < stack->frames.count &&
           stack->frames.items[kept].address == FG_LAST(&entered).address &&
           stack->frames.items[kept].code == FG_LAST(&entered).code)
        kept++, entered.count--;
    fg_script_stack_cut(stack, kept);
    for (; entered.count; entered.count--) {
        fg_script_stack_push(stack, FG_LAST(&entered).address, FG_LAST(&entered).code, are_calls);
        if (FG_LAST(&entered).line)
            FG_LAST(&stack->frames).line = FG_LAST(&entered).line;
    }
}

// As in native code, the caller stays, and a loop of tail calls comes back to where it was.
static void make_tail_call(fg_script_stack *stack, Addr frame, const fg_bytecode *code)
{
    for (size_t count = stack->frames.count; stack->frames.items[count - 1].address == frame;
         count--) {
        if (stack->frames.items[count - 1].code != code)
            continue;
        fg_script_stack_cut(stack, count);
        FG_LAST(&stack->frames).context->calls++;
        return;
    }
    fg_script_stack_push(stack, frame, code, true);
}

// Makes `frame` the top one. False if it is not the interpreter's, or is not shown.
static bool change_frame(activation *call, Addr frame, Addr position)
{
    const fg_interpreter *interpreter = call->interpreter;
    fg_script_stack *stack = &call->stack;
    const fg_script_frame *top = &FG_LAST(&stack->frames), *below = top;
    if (!frame || frame != fg_peek_word(call->top) || frame == call->floor)
        return false;
    while (below->address && below->address == top->address)
        below--;
    if (frame == below->address && unit_at(below->code, position)) {
        fg_script_stack_cut(stack, (size_t)(below - stack->frames.items) + 1);
        return true;
    }
    const fg_bytecode *code = interpreter->code(frame);
    if (!code || position < code->first_shown) {
        fg_scripts_forget_watch();
        return false;
    }
    bool is_same = frame == top->address, is_tail_call = is_same && call->is_in_tail_call;
    if (is_tail_call && position != code->start)
        return false;
    if (is_tail_call)
        make_tail_call(stack, frame, code);
    else if (!is_same && interpreter->caller(frame) == (top->address ? top->address : call->floor))
        fg_script_stack_push(stack, frame, code, true);
    else if (!is_same || code != top->code)
        match_chain(call, (fg_script_frame){frame, code, NULL, 0, 0}, true);
    return true;
}

static inline outcome *outcome_of(const fg_node *from, Addr position)
{
    uint32_t mixed = (uint32_t)((Addr)from + position * 9) * UINT32_C(0x9e3779b9);
    return &outcomes[mixed >> (32 - OUTCOME_BITS)];
}

static inline __attribute__((always_inline)) void take(activation *call, fg_script_frame *top,
                                                       const outcome *known)
{
    watch.frame = top->address;
    watch.start = known->run_start;
    watch.length = known->run_size;
    watch.top = call->top;
    top->line = known->line;
    call->is_in_tail_call = known->is_tail_call;
    make_current(call, fg_state_cursor(), known->to);
}

// A limit can make a context stand for others, and then it is not repeated.
static bool is_child(const fg_node *context, const fg_node *parent)
{
    return context->id > parent->id && !(context->flags & FG_NODE_TRUNCATED);
}

// With no frame, it is the top one.
static __attribute__((noinline)) void follow_in_full(Addr frame, Addr position)
{
    fg_cursor *cursor = fg_state_cursor();
    activation *call = find_running(cursor);
    if (!call)
        return;
    if (call->interpreter->find_top)
        call->top = call->interpreter->find_top(call->state);
    frame = frame ? frame : fg_peek_word(call->top);
    position = position ? position : call->interpreter->position(frame);
    fg_script_frame *top = &FG_LAST(&call->stack.frames);
    size_t count = call->stack.frames.count;
    fg_node *before = call->context == cursor->context ? call->context : NULL;
    if ((!frame || frame != top->address || call->is_in_tail_call ||
         !unit_at(top->code, position)) &&
        !change_frame(call, frame, position))
        return;
    top = &FG_LAST(&call->stack.frames);
    const fg_bytecode_unit *unit = unit_at(top->code, position);
    top->line = unit && unit->line ? unit->line : top->line;
    outcome found = {top->context,      position,
                     top->code,         .to = fg_script_stack_child(top, 0),
                     .line = top->line, .changes = fg_bytecode_changes};
    if (unit) {
        found.run_start = top->code->start + unit->run_start;
        found.run_size = unit->run_size;
        found.is_tail_call = unit->is_tail_call;
    }
    take(call, top, &found);
    if (!unit || !unit->line || !is_child(found.to, top->context))
        return;
    if (before && call->stack.frames.count == count + 1 && top[-1].address != frame &&
        !top->code->is_clause && is_child(top->context, top[-1].context) &&
        before == (count > 1 ? fg_script_stack_child(top - 1, 0) : top[-1].context)) {
        found.from = before;
        found.callee = top->context;
    }
    *outcome_of(found.from, position) = found;
}

static inline bool is_for(const outcome *known, const fg_node *from, Addr position)
{
    return known->from == from && known->position == position &&
           known->changes == fg_bytecode_changes;
}

static __attribute__((noinline)) void follow_call(activation *call, Addr frame, Addr position)
{
    const outcome *known = outcome_of(call->context, position);
    fg_script_stack *stack = &call->stack;
    Addr below = FG_LAST(&stack->frames).address;
    if (!is_for(known, call->context, position) || !known->callee ||
        stack->frames.count == stack->frames.capacity ||
        call->interpreter->caller(frame) != (below ? below : call->floor) ||
        (known->code->is_shared && call->interpreter->code(frame) != known->code)) {
        follow_in_full(frame, position);
        return;
    }
    fg_script_frame *top = &stack->frames.items[stack->frames.count++];
    top->address = frame;
    top->code = known->code;
    top->context = known->callee;
    top->function = known->code->function;
    known->callee->calls++;
    take(call, top, known);
}

// `is_top` says that the frame has been read from where the watch looks for the top one.
static inline __attribute__((always_inline)) void follow(Addr frame, Addr position, bool is_top)
{
    const fg_cursor *cursor = fg_state_cursor();
    activation *call = latest;
    if (call->context != cursor->context || call->sp != fg_frame_sp(cursor->top) ||
        call->is_in_tail_call || (is_top && call->top != watch.top) || !frame)
        return follow_in_full(is_top ? 0 : frame, position);
    fg_script_frame *top = &FG_LAST(&call->stack.frames);
    bool is_return = frame != top->address;
    if (is_return) {
        if (call->stack.labels.count || (!is_top && !fg_peek_is(call->top, frame)))
            return follow_in_full(frame, position);
        if (!top->address || frame != (--top)->address)
            return follow_call(call, frame, position);
    }
    const outcome *known = outcome_of(top->context, position);
    if (!is_for(known, top->context, position) || known->code != top->code || known->callee)
        return follow_in_full(frame, position);
    call->stack.frames.count -= is_return;
    take(call, top, known);
}

void fg_scripts_follow(Addr frame, Addr position)
{
    follow(frame, position, false);
}

static void follow_top(Addr frame, Addr position)
{
    follow(frame, position, true);
}

void fg_scripts_resume(Addr frame, bool counts_as_call)
{
    const fg_bytecode *code = latest->interpreter->code(frame);
    if (!code)
        return;
    const fg_bytecode_unit *unit = unit_at(code, latest->interpreter->position(frame));
    fg_script_frame top = {frame, code, .line = unit ? unit->line : 0};
    if (counts_as_call) {
        fg_script_stack_push(&latest->stack, frame, code, true);
        FG_LAST(&latest->stack.frames).line = top.line;
    } else {
        match_chain(latest, top, false);
    }
    make_current(latest, fg_state_cursor(),
                 fg_script_stack_child(&FG_LAST(&latest->stack.frames), 0));
}

void fg_scripts_add_waiting(Addr frame)
{
    const fg_bytecode *code = latest->interpreter->code(frame);
    if (!code)
        return;
    const fg_bytecode_unit *unit = unit_at(code, latest->interpreter->position(frame));
    fg_script_frame *first = latest->stack.frames.items;
    *first = (fg_script_frame){.context = fg_script_stack_child(first, code->function),
                               .function = code->function,
                               .line = unit ? unit->line : 0};
    make_current(latest, fg_state_cursor(), fg_script_stack_child(first, 0));
}

// if (frame != watch.frame || position - watch.start >= watch.length) follow(frame, position);
static void emit_watch(IRSB *ir, IRExpr *frame, IRExpr *position, void *helper)
{
    IRExpr *at = fg_ir_address(&watch);
    IRExpr *other = fg_ir_apply(ir, Iop_Xor8, frame, fg_ir_load(ir, FG_WORD, at, 0));
    IRExpr *start = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.start), 0);
    IRExpr *length = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.length), 0);
    // Two frames differ in bits that, shifted like this, exceed any length.
    other = fg_ir_apply(ir, Iop_Shl8, other, IRExpr_Const(IRConst_U8(RUN_BITS)));
    IRExpr *offset = fg_ir_apply(ir, Iop_Or8, fg_ir_apply(ir, Iop_Sub8, position, start), other);
    FG_IR_CALL(ir, fg_ir_at_least(ir, offset, length), helper, frame, position);
}

void fg_scripts_watch(IRSB *ir, IRExpr *frame, IRExpr *position)
{
    emit_watch(ir, frame, position, fg_scripts_follow);
}

void fg_scripts_watch_top(IRSB *ir, IRExpr *position)
{
    IRExpr *top = fg_ir_load(ir, FG_WORD, fg_ir_address(&watch.top), 0);
    emit_watch(ir, fg_ir_load(ir, FG_WORD, top, 0), position, follow_top);
}

void fg_scripts_forget_watch(void)
{
    watch.length = 0;
    watch.top = (Addr)&watch;
}
